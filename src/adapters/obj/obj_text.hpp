#pragma once

#include <string>
#include <wits/adapters/obj.hpp>

namespace wits::detail {

/// An OBJ file that tinyobjloader can be trusted with. It takes a bad number for 0, and a statement that it
/// does not know for a comment, so those are refused here first.
class ObjText {
 public:
  static Result<ObjText> check(std::string_view bytes, std::string_view file, const ObjOptions& options);

  /// The file with all but its vertices and faces blanked out, each on one line, at the offsets they had.
  std::string& statements() { return statements_; }
  [[nodiscard]] std::size_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] std::size_t triangle_count() const { return triangle_count_; }

  /// Blames the statement that ends before this offset.
  [[nodiscard]] Error refusal_before(std::size_t offset, std::string cause, ErrorCode code) const;

 private:
  [[nodiscard]] Error refusal(std::string_view word, std::string cause,
                              ErrorCode code = ErrorCode::syntax) const;
  Result<void> check_statements(const ObjOptions& options);
  Result<void> check_vertex(std::string_view keyword, std::string_view rest);
  Result<void> check_face(std::string_view keyword, std::string_view rest);

  std::string_view file_;
  std::string text_;
  std::string statements_;
  std::size_t vertex_count_ = 0;
  std::size_t triangle_count_ = 0;
  /// A face may come before its vertices, so the highest index is checked last.
  std::int64_t highest_index_ = 0;
  std::size_t highest_index_at_ = 0;
};

}  // namespace wits::detail
