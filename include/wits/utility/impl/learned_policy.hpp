#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/list_checks.hpp>
#include <wits/core/random.hpp>
#include <wits/utility/learned_policy.hpp>

namespace wits {
namespace detail {

inline constexpr double max_weight = 1e12;

inline std::size_t position_among(const Vector<Name>& names, std::string_view name) {
  return static_cast<std::size_t>(
      std::ranges::find_if(names, [&](const Name& known) { return known == name; }) - names.begin());
}

inline std::string unknown_action(const Vector<Name>& actions, std::string_view name) {
  NearestName nearest(name);
  for (const Name& known : actions) nearest.consider(known);
  return nearest.unknown("action");
}

/// `weights` has the bias, and then one weight for each input.
inline double fire(const double* weights, std::span<const double> inputs) {
  double sum = -weights[0];
  for (std::size_t index = 0; index < inputs.size(); ++index) sum += weights[index + 1] * inputs[index];
  return 1 / (1 + math::exp(-math::clamp(sum, -45.0, 45.0)));
}

inline void nudge(double* weights, std::span<const double> inputs, double amount) {
  weights[0] = math::clamp(weights[0] - amount, -max_weight, max_weight);
  for (std::size_t index = 0; index < inputs.size(); ++index)
    weights[index + 1] = math::clamp(weights[index + 1] + amount * inputs[index], -max_weight, max_weight);
}

}  // namespace detail

/// What each layer gave for one set of features.
struct LearnedPolicy::Pass {
  std::array<double, max_features> inputs;
  std::array<double, max_hidden> hidden;
  std::array<double, max_actions> outputs;
};

WITS_IMPL Result<LearnedPolicy> LearnedPolicy::create(Vector<Name> features, Vector<Name> actions,
                                                      std::uint32_t hidden) {
  LearnedPolicy policy;
  policy.features_ = std::move(features);
  policy.actions_ = std::move(actions);
  policy.hidden_ = hidden;
  WITS_TRY(validate(policy));
  return policy;
}

WITS_IMPL Result<LearnedPolicy> LearnedPolicy::from_value(const Value& tree, std::string_view file) {
  return wits::from_value<LearnedPolicy>(tree, {.file = file, .authored = true});
}

WITS_IMPL Result<LearnedPolicy> LearnedPolicy::read(std::string_view bytes, std::string_view file) {
  return from_json<LearnedPolicy>(bytes, {.file = file, .authored = true});
}

WITS_IMPL Result<void> LearnedPolicy::add_example(std::span<const double> features, std::string_view action) {
  if (features.size() != features_.size()) {
    return Error(ErrorCode::invalid_value, "features",
                 detail::concat("needs ", features_.size(), " numbers, but has ", features.size()));
  }
  if (detail::position_among(actions_, action) == actions_.size())
    return Error(ErrorCode::unknown_name, "action", detail::unknown_action(actions_, action));
  Example example{{features.begin(), features.end()}, action};
  WITS_TRY(validate("features", example.features));
  for (double& input : example.features) input = math::clamp(input, -max_input, max_input);
  if (examples_.size() == max_examples) examples_.erase(examples_.begin());
  examples_.push_back(std::move(example));
  return {};
}

WITS_IMPL void LearnedPolicy::forward(std::span<const double> features, Pass& pass) const {
  for (std::size_t index = 0; index < features.size(); ++index)
    pass.inputs[index] =
        math::is_nan(features[index]) ? 0 : math::clamp(features[index], -max_input, max_input);
  const double* weights = weights_.data();
  for (std::size_t neuron = 0; neuron < hidden_; ++neuron, weights += features.size() + 1)
    pass.hidden[neuron] = detail::fire(weights, {pass.inputs.data(), features.size()});
  for (std::size_t action = 0; action < actions_.size(); ++action, weights += hidden_ + 1)
    pass.outputs[action] = detail::fire(weights, {pass.hidden.data(), hidden_});
}

WITS_IMPL void LearnedPolicy::backpropagate(const Pass& pass, std::size_t wanted) {
  constexpr double rate = 0.5;
  std::array<double, max_hidden> blame{};
  double* weights = weights_.data() + first_output_weight();
  for (std::size_t action = 0; action < actions_.size(); ++action, weights += hidden_ + 1) {
    const double output = pass.outputs[action];
    const double delta = ((action == wanted ? 1 : 0) - output) * output * (1 - output);
    for (std::size_t neuron = 0; neuron < hidden_; ++neuron) blame[neuron] += delta * weights[neuron + 1];
    detail::nudge(weights, {pass.hidden.data(), hidden_}, rate * delta);
  }
  weights = weights_.data();
  for (std::size_t neuron = 0; neuron < hidden_; ++neuron, weights += features_.size() + 1) {
    const double output = pass.hidden[neuron];
    detail::nudge(weights, {pass.inputs.data(), features_.size()},
                  rate * blame[neuron] * output * (1 - output));
  }
}

WITS_IMPL LearnedPolicy::Fit LearnedPolicy::measure() const {
  Fit fit;
  if (!is_trained() || examples_.empty()) return fit;
  Pass pass{};
  const std::span<const double> outputs(pass.outputs.data(), actions_.size());
  for (const Example& example : examples_) {
    forward(example.features, pass);
    const std::size_t wanted = detail::position_among(actions_, example.action);
    if (&*std::ranges::max_element(outputs) == &outputs[wanted]) fit.accuracy += 1;
    for (std::size_t action = 0; action < outputs.size(); ++action) {
      const double error = (action == wanted ? 1 : 0) - outputs[action];
      fit.squared_error += error * error;
    }
  }
  const auto count = static_cast<double>(examples_.size());
  return {fit.accuracy / count, fit.squared_error / count};
}

WITS_IMPL double LearnedPolicy::accuracy() const { return measure().accuracy; }

WITS_IMPL Result<double> LearnedPolicy::train(std::uint64_t seed) {
  constexpr std::uint32_t max_epochs = 400;
  constexpr std::uint32_t epochs_between_checks = 25;
  constexpr double good_error = 0.02;
  if (examples_.empty()) return Error(ErrorCode::wrong_state, "examples", "there are none to learn from");

  Random random = Random::mixed(seed, 0);
  weights_.resize(weight_count());
  for (double& weight : weights_) weight = random.between(-0.5, 0.5);
  Vector<std::uint32_t> order(examples_.size());
  std::iota(order.begin(), order.end(), 0U);
  Vector<std::size_t> wanted;
  for (const Example& example : examples_) wanted.push_back(detail::position_among(actions_, example.action));

  Pass pass{};
  for (std::uint32_t epoch = 1; epoch <= max_epochs; ++epoch) {
    for (auto left = static_cast<std::uint32_t>(order.size()); left > 1; --left)
      std::swap(order[left - 1], order[random.below(left)]);
    for (const std::uint32_t index : order) {
      forward(examples_[index].features, pass);
      backpropagate(pass, wanted[index]);
    }
    if (epoch % epochs_between_checks != 0) continue;
    if (const Fit fit = measure(); fit.accuracy == 1 && fit.squared_error < good_error) break;
  }
  return accuracy();
}

WITS_IMPL void LearnedPolicy::predict(std::span<const double> features,
                                      std::span<double> probabilities) const {
  WITS_ASSERT(features.size() == features_.size() && probabilities.size() == actions_.size(),
              "a prediction takes one number for each feature, and gives one for each action");
  if (!is_trained()) return (void)std::ranges::fill(probabilities, 0.0);
  Pass pass;
  forward(features, pass);
  double sum = 0;
  for (std::size_t action = 0; action < actions_.size(); ++action) sum += pass.outputs[action];
  for (std::size_t action = 0; action < actions_.size(); ++action)
    probabilities[action] = pass.outputs[action] / sum;
}

WITS_IMPL Vector<double> LearnedPolicy::refitted_weights(const LearnedPolicy& next) const {
  Vector<double> weights;
  for (std::size_t neuron = 0; neuron < hidden_; ++neuron) {
    const double* old = weights_.data() + neuron * (features_.size() + 1);
    weights.push_back(old[0]);
    for (const Name& feature : next.features_) {
      const std::size_t was = detail::position_among(features_, feature);
      weights.push_back(was < features_.size() ? old[was + 1] : 0);
    }
  }
  for (const Name& action : next.actions_) {
    const std::size_t was = detail::position_among(actions_, action);
    if (was < actions_.size()) {
      const double* old = weights_.data() + first_output_weight() + was * (hidden_ + 1);
      weights.insert(weights.end(), old, old + hidden_ + 1);
    } else {
      constexpr double silencing_bias = 45;
      weights.push_back(silencing_bias);
      weights.resize(weights.size() + hidden_, 0);
    }
  }
  return weights;
}

WITS_IMPL Result<void> LearnedPolicy::refit(const Vector<Name>& features, const Vector<Name>& actions) {
  if (features == features_ && actions == actions_) return {};
  Result<LearnedPolicy> next = create(features, actions, hidden_);
  WITS_TRY(next);
  for (const Example& example : examples_) {
    if (detail::position_among(actions, example.action) == actions.size()) continue;
    Example moved{.action = example.action};
    for (const Name& feature : features) {
      const std::size_t was = detail::position_among(features_, feature);
      moved.features.push_back(was < features_.size() ? example.features[was] : 0);
    }
    next->examples_.push_back(std::move(moved));
  }
  if (is_trained() && (examples_.empty() || !next->examples_.empty()))
    next->weights_ = refitted_weights(*next);
  *this = std::move(*next);
  return {};
}

WITS_IMPL void LearnedPolicy::Example::fields(Archive& archive) {
  archive.field("features", features,
                Limits::between(-max_input, max_input).required().at_most_count(max_features));
  archive.field("action", action, limits::name.required());
}

WITS_IMPL void LearnedPolicy::fields(Archive& archive) {
  if (archive.is_validating()) {
    Name found = format;
    std::uint32_t version = 1;
    archive.field("format", found, limits::any.required());
    if (found != format) {
      archive.refuse(ErrorCode::unsupported, "format",
                     detail::concat("expected ", detail::quote(format), ", found ", detail::quote(found)));
    }
    archive.field("version", version, limits::any.required());
    if (version != 1)
      archive.refuse(ErrorCode::unsupported, "version",
                     detail::concat("wits reads version 1, not ", version));
  }
  archive.field("features", features_, limits::name.required().at_most_count(max_features));
  detail::require_unique(archive, "features", features_);
  archive.field("actions", actions_, limits::name.required().at_most_count(max_actions));
  detail::require_unique(archive, "actions", actions_);
  archive.require(!actions_.empty(), "actions", "must not be empty");
  archive.field("hidden", hidden_, Limits::between(1, max_hidden));

  const auto list_example = [&](std::size_t index) {
    Example& example = examples_[index];
    archive.value(example);
    if (!archive.is_validating() || !archive.ok()) return;
    if (example.features.size() != features_.size()) {
      archive.refuse(
          ErrorCode::invalid_value, "features",
          detail::concat("needs ", features_.size(), " numbers, but has ", example.features.size()));
    } else if (detail::position_among(actions_, example.action) == actions_.size()) {
      archive.refuse(ErrorCode::unknown_name, "action", detail::unknown_action(actions_, example.action));
    }
  };
  archive.list(
      "examples", examples_.size(), [&](std::size_t count) { examples_.resize(count); }, list_example,
      limits::any.at_most_count(max_examples));

  // An untrained policy's file has no such key.
  const bool is_reading = archive.source() != nullptr;
  if (is_reading) weights_.clear();
  if (is_reading || is_trained() || !archive.is_validating())
    archive.field("weights", weights_, Limits::between(-detail::max_weight, detail::max_weight).optional());
  if (is_trained() && weights_.size() != weight_count()) {
    archive.refuse(ErrorCode::invalid_value, "weights",
                   detail::concat("needs ", weight_count(), " numbers, but has ", weights_.size()));
  }
}

}  // namespace wits
