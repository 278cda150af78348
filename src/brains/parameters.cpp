// The entries of the library that a file names, and their parameters, which may be bound.
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "reader.hpp"

namespace wits::detail {
namespace {

enum class Chosen : std::uint8_t { entity, position };

constexpr std::array<std::string_view, 2> enum_names(Chosen /*chosen*/) { return {"entity", "position"}; }

std::string range_in_words(const Limits& limits) {
  const bool has_high = limits.high < 1e18;
  if (limits.low <= -1e18) return has_high ? concat("at most ", limits.high) : "";
  if (limits.low_excluded)
    return concat("above ", limits.low, has_high ? concat(" and at most ", limits.high) : "");
  return has_high ? concat("from ", limits.low, " to ", limits.high) : concat("at least ", limits.low);
}

Operand constant_as_written(Archive& archive) {
  const Value& given = *archive.source();
  const EntryType type = given.is_bool()     ? EntryType::boolean
                         : given.is_string() ? EntryType::text
                         : given.is_array()  ? EntryType::vector
                                             : EntryType::number;
  if (given.is_null()) archive.refuse(ErrorCode::wrong_type, {}, "must be a number, a string or a boolean");
  return {.type = type, .constant = read_entry(archive, type)};
}

}  // namespace

/// Stands between a list of parameters and the file. Where a plain value is asked for and the file has an
/// object, it takes that as a binding, and leaves a value that is within the limits.
class BrainReader::ParameterReader final : public ArchiveBackend {
 public:
  ParameterReader(BrainReader& reader, Archive& archive, const Name& owner)
      : reader_(reader), archive_(archive), file_(*Internals::backend(archive)), owner_(owner) {}

  bool enter_member(std::string_view key, const Limits& limits) override {
    return file_.enter_member(key, limits) && descend({key});
  }
  bool enter_element(std::size_t index) override {
    return file_.enter_element(index) && descend({{}, index});
  }
  bool enter_entry(std::size_t index, Name& name) override {
    return file_.enter_entry(index, name) && descend({name});
  }
  void leave() override {
    path_.pop_back();
    file_.leave();
  }

  bool begin_object() override { return file_.begin_object(); }
  void end_object() override { file_.end_object(); }
  std::size_t begin_array(std::size_t count, std::size_t fewest, std::size_t most) override {
    return file_.begin_array(count, fewest, most);
  }
  std::size_t begin_dictionary(std::size_t count, std::size_t most) override {
    return file_.begin_dictionary(count, most);
  }

  void scalar(bool& value) override {
    if (!binds(EntryType::boolean, limits::any)) file_.scalar(value);
  }
  void scalar(float& value, const Limits& limits) override { number(value, EntryType::number, limits); }
  void scalar(double& value, const Limits& limits) override { number(value, EntryType::number, limits); }
  void scalar(std::int64_t& value, const Limits& limits) override {
    number(value, EntryType::integer, limits);
  }
  void scalar(std::uint64_t& value, const Limits& limits) override {
    number(value, EntryType::integer, limits);
  }
  void scalar(Name& value, const Limits& limits) override {
    if (!binds(EntryType::text, limits)) file_.scalar(value, limits);
  }
  void tree(Value& value) override { file_.tree(value); }
  bool entity_by_name(EntityId& id) override {
    return binds(EntryType::entity, limits::any) || file_.entity_by_name(id);
  }
  bool whole_vector(Vec3& /*vector*/, const Limits& limits) override {
    return binds(EntryType::vector, limits);
  }
  BrainReader* brain_reader() override { return &reader_; }

  [[nodiscard]] const Value* source() const override { return file_.source(); }
  [[nodiscard]] const Value* source_member(std::string_view key) const override {
    return file_.source_member(key);
  }
  [[nodiscard]] bool is_authored() const override { return true; }
  LoadReport* report() override { return file_.report(); }
  [[nodiscard]] SourcePlace place(std::string_view key) const override { return file_.place(key); }
  /// A check of several parameters together must wait until the bound ones have values.
  void refuse(ErrorCode code, std::string_view key, std::string cause) override {
    if (bindings.empty() || code != ErrorCode::invalid_value) file_.refuse(code, key, std::move(cause));
  }
  void refuse_with(Error error) override { file_.refuse_with(std::move(error)); }
  [[nodiscard]] bool ok() const override { return file_.ok(); }

  Vector<Binding> bindings;
  std::string text;

 private:
  bool descend(PathStep step) {
    path_.push_back(std::move(step));
    return true;
  }

  template <class T>
  void number(T& value, EntryType type, const Limits& limits) {
    if (!binds(type, limits)) return file_.scalar(value, limits);
    const auto held = static_cast<double>(value);
    const double lowest = limits.low_excluded ? math::smaller(limits.low + 1, limits.high) : limits.low;
    if (held <= limits.low || held > limits.high)
      value = static_cast<T>(held > limits.high ? limits.high : lowest);
  }

  bool binds(EntryType type, const Limits& limits) {
    if (!source()->is_object()) return false;
    if (bindings.size() == Binding::most || path_.size() > Binding::max_depth) {
      file_.refuse(ErrorCode::limit_exceeded, {},
                   concat("at most ", Binding::most, " parameters can be bound, at most ", Binding::max_depth,
                          " deep"));
      return true;
    }
    std::string parameter;
    for (const PathStep& step : path_)
      parameter +=
          step.key.empty() ? concat('[', step.index, ']') : concat(parameter.empty() ? "" : ".", step.key);
    const std::string subject = concat(owner_, " needs ", parameter);
    Operand operand = reader_.read_reference(archive_, type, subject + ", but ");
    const std::string range = range_in_words(limits);
    Reason unfit(concat(subject, range.empty() ? "" : " to be ", range, ", but ", operand.describe(),
                        " has a value that it does not take"));
    text += concat(parameter, '=', source()->to_json(), ';');
    bindings.push_back({path_, std::move(operand), std::move(unfit)});
    return true;
  }

  BrainReader& reader_;
  Archive& archive_;
  ArchiveBackend& file_;
  const Name& owner_;
  Vector<PathStep> path_;
};

BoardEntry read_entry(Archive& archive, EntryType type) {
  BoardEntry entry;
  with_entry_type(type, [&]<class T>(T value) {
    archive.value(value);
    entry = BoardEntry::of(value);
  });
  return entry;
}

std::optional<EntryType> BrainReader::use_key(Archive& archive, std::string_view field, const Name& key,
                                              BrainKeys::Use use) {
  if (!can_build(archive)) return std::nullopt;
  used_.keys.push_back(key);
  if (const BrainKeys::Key* declared = keys_.find(key)) return declared->type;
  if (scope_.needs_declarations) {
    archive.refuse(ErrorCode::unknown_name, field, keys_.unknown(key));
  } else {
    keys_.note_undeclared(key, use, [&] { return place_of(archive, field); });
  }
  return std::nullopt;
}

Vector<Binding> BrainReader::read_parameters(Archive& archive, const Name& owner, const Visit* list,
                                             std::string* text) {
  constexpr Limits about = limits::any.about("The parameters of what it names.");
  if (list == nullptr) {
    archive.member("parameters", about, [&] {
      Vector<Named<Value>> unchecked;
      if (!describes(archive, "parameters")) archive.value(unchecked);
    });
    return {};
  }
  const auto read = [&](Archive& file) {
    ParameterReader reader(*this, file, owner);
    Archive through(reader, true);
    Archive* const outer = std::exchange(parameters_archive_, &file);
    file.as_object([&] { (*list)(through); });
    parameters_archive_ = outer;
    if (text != nullptr) *text = std::move(reader.text);
    return std::move(reader.bindings);
  };
  Vector<Binding> bindings;
  if (archive.source("parameters") != nullptr) {
    archive.member("parameters", about, [&] { bindings = read(archive); });
    return bindings;
  }
  // With none given, a required one is missed. A file that declares no keys may rely on the library's value.
  if (archive.source()->is_object()) archive.member("parameters", about, [] {});
  const Result<LoadReport> bare = read_tree(Value::object(), options_, read);
  if (!bare && bare.error().code == ErrorCode::missing_key &&
      (scope_.needs_declarations || !validate_in_place(*list)))
    archive.refuse(ErrorCode::missing_key, {},
                   concat("in the parameters of ", quote(owner), ", ", bare.error().cause));
  return bindings;
}

Task BrainReader::find_task(Archive& archive, std::string_view field, const Name& name) {
  if (mode_ == Mode::reading && can_build(archive) && library_.tasks().find(name) == nullptr) {
    if (library_.conditions_.find(name) != nullptr) {
      archive.refuse(ErrorCode::unknown_name, field,
                     concat(quote(name),
                            R"( is a condition and no task; as a node, write {"type": "condition", "name": )",
                            quote(name), '}'));
    } else if (name.view().find('.') != std::string_view::npos) {
      archive.refuse(
          ErrorCode::unknown_name, field,
          concat(library_.tasks().unknown(name), R"(; for a file, write {"file": )", quote(name), '}'));
    }
  }
  const Task* found = look_up(archive, field, name, library_.tasks(), used_.tasks);
  Task task;
  const auto configure = [&](Archive& through) { task = found->configured(through); };
  const Visit list = configure;
  std::string text;
  Vector<Binding> bindings = read_parameters(archive, name, found != nullptr ? &list : nullptr, &text);
  if (found != nullptr && archive.source("parameters") == nullptr) return *found;
  return bindings.empty() || !archive.ok() ? task : bound_task(name, task, std::move(bindings), text);
}

Measure BrainReader::find_measure(Archive& archive, std::string_view field, const Name& name,
                                  bool is_condition) {
  const auto* found = is_condition ? look_up(archive, field, name, library_.conditions_, used_.conditions)
                                   : look_up(archive, field, name, library_.inputs_, used_.inputs);
  if (found == nullptr) {
    read_parameters(archive, name, nullptr);
    return {};
  }
  Reading reading = found->value;
  const auto configure = [&](Archive& through) {
    reading.object = reading.configure(found->value.object.get(), through);
  };
  const Visit list = configure;
  Vector<Binding> bindings = read_parameters(archive, name, &list);
  return {archive.source("parameters") != nullptr ? reading : found->value,
          bindings.empty() ? nullptr : share(std::move(bindings))};
}

Operand BrainReader::list_key_or_input(Archive& archive, bool is_plain) {
  Name key;
  Name input;
  archive.field("key", key, limits::name.about("A key of the blackboard."));
  archive.field("input", input, limits::name.about("An input of the library."));
  archive.require(key.empty() != input.empty(), {}, R"(needs either "key" or "input")");
  if (!key.empty()) {
    return {.from = Operand::From::key,
            .type = use_key(archive, "key", key, {.is_plain = is_plain}),
            .name = key,
            .missing = Reason(concat("the key ", quote(key), " is not set"))};
  }
  return {.from = Operand::From::input,
          .type = EntryType::number,
          .name = input,
          .input = find_measure(archive, "input", input, false),
          .missing = Reason(concat("the input ", quote(input), " is not a number"))};
}

Operand BrainReader::read_reference(Archive& archive, std::optional<EntryType> wanted,
                                    const std::string& subject) {
  const Level level(*this, archive);
  Operand operand;
  archive.as_object([&] {
    std::optional<Chosen> chosen;
    archive.field("chosen", chosen,
                  limits::any.about("A part of the target that the enclosing utility action is for."));
    if (!chosen || archive.source("chosen") == nullptr) {
      operand = list_key_or_input(archive, false);
    } else {
      operand.from = chosen == Chosen::entity ? Operand::From::chosen_entity : Operand::From::chosen_position;
      operand.type = chosen == Chosen::entity ? EntryType::entity : EntryType::vector;
    }
  });
  const bool is_input = operand.from == Operand::From::input;
  operand.missing =
      Reason(concat(subject, operand.describe(), is_input ? " is not a number" : " is not set"));
  const bool widens = wanted == EntryType::number && operand.type == EntryType::integer;
  if (wanted && operand.type && wanted != operand.type && !widens) {
    archive.refuse(ErrorCode::wrong_type, {},
                   concat("needs the type ", type_name(*wanted), ", but ", operand.describe(),
                          " has the type ", type_name(*operand.type)));
  }
  return operand;
}

Operand BrainReader::read_operand(Archive& archive, std::optional<EntryType> wanted) {
  if (describes(archive, "value")) return {};
  const Value& given = *archive.source();
  if (given.is_object()) return read_reference(archive, wanted, "");
  if (!wanted) return constant_as_written(archive);
  if (wanted == EntryType::entity && given == Value("self"))
    return {.from = Operand::From::self, .type = wanted};
  return {.type = wanted, .constant = read_entry(archive, *wanted)};
}

}  // namespace wits::detail

namespace wits {
namespace {

/// Null unless a brain file is being read. Otherwise it lists the hash, so that an edit shows as a patch.
detail::BrainReader* reader_of(Archive& archive, std::string_view shape, FunctionRef<std::uint64_t()> hash) {
  detail::ArchiveBackend* const backend = detail::Internals::backend(archive);
  if (backend != nullptr && backend->note_shape(shape)) return nullptr;
  if (archive.is_authored()) {
    archive.require(backend->brain_reader() != nullptr, {}, "can be given only in a brain file");
    return backend->brain_reader();
  }
  std::uint64_t listed = archive.is_validating() ? hash() : 0;
  archive.value(listed);
  return nullptr;
}

}  // namespace

void ConditionParameter::transfer(Archive& archive) {
  detail::BrainReader* const reader = reader_of(archive, "condition", [&] { return hash; });
  if (reader == nullptr) return;
  holds = reader->read_condition_parameter();
  hash = detail::hash_of_text(*archive.source());
}

void TaskParameter::transfer(Archive& archive) {
  if (detail::BrainReader* const reader = reader_of(archive, "task", [&] { return task.fingerprint(); }))
    task = reader->read_task_parameter();
}

}  // namespace wits
