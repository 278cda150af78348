#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/serialize.hpp>

namespace wits {

/// Learns from examples which action goes with which inputs, for a selector's `lean`. It is a network with
/// one hidden layer and sigmoid outputs, and gives the same bits everywhere.
class LearnedPolicy {
 public:
  static constexpr std::string_view format = "kke.ai.policy";
  static constexpr std::size_t max_examples = 2000;
  static constexpr std::size_t max_features = 256;
  static constexpr std::size_t max_actions = 256;
  static constexpr std::uint32_t max_hidden = 64;
  /// An input beyond this, either way, is read as this.
  static constexpr double max_input = 1e6;

  struct Example {
    Vector<double> features{};
    Name action{};

    void fields(Archive& archive);
  };

  /// Each list holds distinct names, and there is at least one action. `hidden` is 1 to `max_hidden` neurons.
  static Result<LearnedPolicy> create(Vector<Name> features, Vector<Name> actions, std::uint32_t hidden = 8);
  /// Reads what `save` wrote, or the same once parsed. `file` is named in errors.
  static Result<LearnedPolicy> read(std::string_view bytes, std::string_view file = {});
  static Result<LearnedPolicy> from_value(const Value& tree, std::string_view file = {});
  /// JSON, which is YAML too.
  [[nodiscard]] std::string save() const { return to_json(*this, 2); }

  /// One number for each feature, and the action to take. Beyond `max_examples`, the oldest is dropped.
  Result<void> add_example(std::span<const double> features, std::string_view action);
  /// Trains afresh on every example, and returns `accuracy()`. Refuses if there are none.
  Result<double> train(std::uint64_t seed);
  /// Drops the weights, and keeps the examples.
  void unlearn() { weights_.clear(); }

  /// Moves to other lists of names, and keeps what was taught about those that remain. A new feature counts
  /// for nothing, and a new action is never suggested, until the next training.
  Result<void> refit(const Vector<Name>& features, const Vector<Name>& actions);

  /// Writes one probability for each action; all 0 while untrained. Asserts both sizes, and reads NaN as 0.
  void predict(std::span<const double> features, std::span<double> probabilities) const;
  /// The share of the examples whose action is the likeliest; 0 while untrained.
  [[nodiscard]] double accuracy() const;

  [[nodiscard]] bool is_trained() const { return !weights_.empty(); }
  [[nodiscard]] const Vector<Name>& features() const { return features_; }
  [[nodiscard]] const Vector<Name>& actions() const { return actions_; }
  [[nodiscard]] std::uint32_t hidden() const { return hidden_; }
  [[nodiscard]] std::span<const Example> examples() const { return examples_; }
  /// The hidden neurons and then the outputs, each with its bias first, which is applied to -1.
  [[nodiscard]] std::span<const double> weights() const { return weights_; }

  void fields(Archive& archive);

 private:
  struct Pass;
  struct Fit {
    double accuracy = 0;
    double squared_error = 0;  ///< summed over the outputs, and averaged over the examples
  };

  [[nodiscard]] std::size_t first_output_weight() const { return hidden_ * (features_.size() + 1); }
  [[nodiscard]] std::size_t weight_count() const {
    return first_output_weight() + actions_.size() * (hidden_ + std::size_t{1});
  }
  void forward(std::span<const double> features, Pass& pass) const;
  void backpropagate(const Pass& pass, std::size_t wanted);
  [[nodiscard]] Fit measure() const;
  [[nodiscard]] Vector<double> refitted_weights(const LearnedPolicy& next) const;

  Vector<Name> features_;
  Vector<Name> actions_;
  std::uint32_t hidden_ = 8;
  Vector<Example> examples_;
  Vector<double> weights_;
};

}  // namespace wits
