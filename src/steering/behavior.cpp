#include <cstring>
#include <utility>
#include <wits/core/serialize.hpp>
#include <wits/steering/behavior.hpp>

namespace wits {

Behavior& Behavior::operator=(const Behavior& other) {
  if (this == &other) return *this;
  hold(other.ops_, other.ops_ != nullptr ? other.object() : nullptr);
  weight_ = other.weight_;
  id_ = other.id_;
  active_ = other.active_;
  return *this;
}

// What is held in place is trivially copyable, and the rest is a pointer, so the bytes can move.
Behavior& Behavior::operator=(Behavior&& other) noexcept {
  std::swap(storage_, other.storage_);
  std::swap(ops_, other.ops_);
  weight_ = other.weight_;
  id_ = other.id_;
  active_ = other.active_;
  return *this;
}

void Behavior::hold(const detail::BehaviorOps* ops, const void* from) {
  if (ops_ != nullptr && !ops_->is_inline) {
    ops_->object.destroy(object());
    detail::deallocate(object(), ops_->object.size, detail::erased_alignment);
  }
  ops_ = ops;
  if (ops == nullptr) return;
  if (!ops->is_inline) {
    void* block = detail::allocate(ops->object.size, detail::erased_alignment);
    std::memcpy(storage_.data(), static_cast<const void*>(&block), sizeof(void*));
  }
  ops->object.copy(object(), from);
}

void Behavior::fields(Archive& archive, const Registry<Behavior>& kinds) {
  Name type = kind();
  archive.field("type", type, limits::name.required());
  // A behaviour of the same kind is loaded in place, so that a refused load keeps what it does not list.
  if (archive.is_loading() && archive.ok() && type != kind()) {
    const Behavior* prototype = kinds.find(type);
    for (const Named<Behavior>& known : kinds.entries()) {
      if (prototype == nullptr && archive.is_authored() && detail::same_key(type, known.name))
        prototype = &known.value;
    }
    if (prototype == nullptr) return archive.refuse(ErrorCode::unknown_name, "type", kinds.unknown(type));
    hold(prototype->ops_, prototype->object());
  }
  if (ops_ == nullptr) return;
  archive.field("weight", weight_, weight_limits);
  archive.field("active", active_);
  if (auto* const backend = detail::Internals::backend(archive)) backend->set_lenient(backend->trusts_keys);
  ops_->object.fields(object(), archive);
  if (archive.is_authored() || archive.source() == nullptr || !archive.ok()) return;
  // A field that the save lacks keeps its default, which may not be allowed.
  const auto list = [&](Archive& checker) { ops_->object.fields(object(), checker); };
  if (const Result<void> sound = detail::validate_in_place(list); !sound)
    archive.refuse(sound.error().code, sound.error().place.path, sound.error().cause);
}

}  // namespace wits
