// Every row of the table on a real driver. ctest runs this once for each kind of context.
#include <cstdlib>
#include <set>

#include "access.hpp"
#include "other_values.hpp"
#include "spans.hpp"

namespace {

using namespace glstate;
using namespace glstate::table;
using other_values::other_value;
using other_values::token_named;

using Words = std::array<Word, kMostWords>;

Id id_of(const Row& row) { return static_cast<Id>(number_of(row)); }

class Table : public GlTest {
 protected:
  void SetUp() override {
    ASSERT_EQ(complaints(), "") << "from making the Context";
    if (context.has(Id::vertex_array_binding)) gl.BindVertexArray(new_object(ObjectType::vertex_array));
  }

  // The first index, the last, and all at once where one call sets all.
  [[nodiscard]] std::set<Index> indices_of(const Row& row) const {
    const Placement& placement = driver.placements[row.setting];
    const Spread spread = kSettings[row.setting].spread;
    if (spread == Spread::none || (spread == Spread::fan_out && placement.end == 1)) return {Index()};
    std::set<Index> indices = {placement.first, placement.end - 1};
    if (spread == Spread::fan_out) indices.emplace();
    return indices;
  }

  // Brings about a state in which the row can change alone.
  void prepare(const Row& row, GLuint index) const {
    const Setting& setting = kSettings[row.setting];
    const std::string_view token = row.token.view();
    if (setting.owner == Owner::framebuffer || setting.owner == Owner::read_framebuffer)
      gl.BindFramebuffer(GL_FRAMEBUFFER, new_object(ObjectType::framebuffer));

    if (token.starts_with("GL_FRAMEBUFFER_ATTACHMENT_")) {
      prepare_attachment(row, index);
    } else if (token.ends_with("_BUFFER_START") || token.ends_with("_BUFFER_SIZE")) {
      const GLenum target = token_named(token.substr(0, token.rfind('_')));
      gl.BindBufferRange(target, index, new_buffer(), 256, 256);
    } else if (token.starts_with("GL_IMAGE_BINDING_")) {
      gl.BindImageTexture(index, new_texture(GL_TEXTURE_2D_ARRAY), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    } else if (token.starts_with("GL_VERTEX_ATTRIB_") || token.starts_with("GL_VERTEX_BINDING_")) {
      gl.BindBuffer(GL_ARRAY_BUFFER, new_buffer());
      gl.VertexAttribPointer(index, 4, token.ends_with("LONG") ? GL_DOUBLE : GL_SHORT, GL_FALSE, 32, nullptr);
    } else if (token.ends_with("_ARRAY_POINTER")) {
      ASSERT_TRUE(set(context, id_of(setting.rows().back()), new_buffer(), index));
    } else if (token == "GL_COLOR_MATERIAL") {
      const GLfloat white[] = {1, 1, 1, 1};
      gl.Materialfv(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, white);
    } else if (token == "GL_TRANSFORM_FEEDBACK_ACTIVE" || token == "GL_TRANSFORM_FEEDBACK_PAUSED") {
      prepare_feedback();
      if (token.ends_with("PAUSED")) gl.BeginTransformFeedback(GL_POINTS);
    }
  }

  static GLenum attachment_point(const Row& row, GLuint index) {
    return row.target.view().empty() ? GL_COLOR_ATTACHMENT0 + index : token_named(row.target.view());
  }

  void prepare_attachment(const Row& row, GLuint index) const {
    const GLenum point = attachment_point(row, index);
    const std::string_view token = row.token.view();
    if (token.ends_with("FACE") || token.ends_with("LEVEL")) {
      gl.FramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X,
                              new_texture(GL_TEXTURE_CUBE_MAP), 0);
    } else if (token.ends_with("SAMPLES_EXT")) {
      gl.FramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, new_texture(), 0);
    } else if (token.ends_with("_OVR")) {
      gl.FramebufferTextureMultiviewOVR(GL_FRAMEBUFFER, point, new_texture(GL_TEXTURE_2D_ARRAY), 0, 0, 2);
    } else if (token.ends_with("LAYER") && gl.FramebufferTextureLayer == nullptr) {
      gl.FramebufferTexture3D(GL_FRAMEBUFFER, point, GL_TEXTURE_3D, new_texture(GL_TEXTURE_3D), 0, 1);
    } else if (token.ends_with("LAYER") || token.ends_with("LAYERED")) {
      gl.FramebufferTextureLayer(GL_FRAMEBUFFER, point, new_texture(GL_TEXTURE_2D_ARRAY), 0,
                                 token.ends_with("LAYER") ? 1 : 0);
    }
  }

  // What is begun and ended has no value to set.
  void open(const Row& row, GLuint index) const {
    const auto push_matrix = [&](GLenum mode) {
      gl.ActiveTexture(GL_TEXTURE0 + index);
      gl.MatrixMode(mode);
      gl.PushMatrix();
      gl.MatrixMode(GL_MODELVIEW);
      gl.ActiveTexture(GL_TEXTURE0);
    };
    static std::array<GLuint, 4> hits;
    switch (row.token_value) {
      case GL_CURRENT_QUERY:
        begin_query(token_named(row.target.view()), row.stream);
        return;
      case GL_DEBUG_GROUP_STACK_DEPTH:
        return gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "open");
      case GL_ATTRIB_STACK_DEPTH:
        return gl.PushAttrib(GL_ALL_ATTRIB_BITS);
      case GL_CLIENT_ATTRIB_STACK_DEPTH:
        return gl.PushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
      case GL_MODELVIEW_STACK_DEPTH:
        return push_matrix(GL_MODELVIEW);
      case GL_PROJECTION_STACK_DEPTH:
        return push_matrix(GL_PROJECTION);
      case GL_TEXTURE_STACK_DEPTH:
        return push_matrix(GL_TEXTURE);
      case GL_TRANSFORM_FEEDBACK_ACTIVE:
        return gl.BeginTransformFeedback(GL_POINTS);
      case GL_TRANSFORM_FEEDBACK_PAUSED:
        return gl.PauseTransformFeedback();
      case GL_LIST_INDEX:
        return gl.NewList(gl.GenLists(1), GL_COMPILE);
      case GL_RENDER_MODE:
        gl.SelectBuffer(hits.size(), hits.data());
        gl.RenderMode(GL_SELECT);
        return;
      default:
        FAIL() << "the test cannot open this";
    }
  }

  void change(const Row& row, Index index, const Value& now) const {
    const GLuint at = index.value_or(0);
    if (kSettings[row.setting].paired) return open(row, at);
    if (row.token.view().starts_with("GL_FRAMEBUFFER_ATTACHMENT_OBJECT_")) {
      return gl.FramebufferTexture2D(GL_FRAMEBUFFER, attachment_point(row, at), GL_TEXTURE_2D, new_texture(),
                                     0);
    }
    const Value wanted = other_value(*this, row, now);
    const Result result = set(context, id_of(row), wanted, index);
    EXPECT_TRUE(result) << result.message();
    EXPECT_EQ(to_string(*get(context, id_of(row), at)), to_string(wanted));
  }

  void expect_only(const Row& row, Index index, const Snapshot& before, const Snapshot& after) const {
    // Nothing is read while a list is open.
    if (row.token_value == GL_LIST_INDEX) {
      EXPECT_FALSE(after.valid());
      return;
    }
    const GLuint at = index.value_or(0);
    EXPECT_NE(before.get(id_of(row), at), after.get(id_of(row), at));
    // A row that is another view of one fact is told under that fact's row.
    Id told = id_of(row);
    for (const std::size_t other : row.folds_into.view()) {
      const auto id = static_cast<Id>(other);
      if (before.get(id, at) != after.get(id, at)) told = id;
    }
    EXPECT_EQ(text_of(diff(before, after)),
              text_of(std::vector<Change>{{told, index, *before.get(told, at), *after.get(told, at)}}));
  }

  void expect_restored(const Snapshot& snapshot) const {
    EXPECT_EQ(text_of(restore(context, snapshot)), "");
    EXPECT_EQ(changes_since(snapshot), "");
    EXPECT_EQ(complaints(), "");
  }

  // A guard over one id takes other paths than restore does.
  void expect_guarded(const Row& row, Index index, const Snapshot& before) const {
    const bool needs_program = id_of(row) == Id::transform_feedback_paused;
    Guard guard(context, id_of(row) | (needs_program ? Id::current_program : id_of(row)));
    change(row, index, *before.get(id_of(row), index.value_or(0)));
    EXPECT_EQ(text_of(guard.restore()), "");
    EXPECT_EQ(changes_since(before), "");
    EXPECT_EQ(complaints(), "");
  }

  [[nodiscard]] Words read(const Row& row, const ObjectScope& scope) const {
    Words words{};
    driver.placements[row.setting].read(driver, scope.place(0), words.data());
    return words;
  }

  void change_in_object(const Row& row, GLuint name, const ObjectScope& scope) const {
    const Setting& setting = kSettings[row.setting];
    if (setting.owner == Owner::buffer) {
      const GLuint previous = driver.integer(GL_ARRAY_BUFFER_BINDING);
      gl.BindBuffer(GL_ARRAY_BUFFER, name);
      gl.MapBuffer != nullptr ? gl.MapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY)
                              : gl.MapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_WRITE_BIT);
      gl.BindBuffer(GL_ARRAY_BUFFER, previous);
      return;
    }
    Words words = read(row, scope);
    const Value wanted = other_value(*this, row, decode(row, words.data()));
    ASSERT_TRUE(encode(row, wanted, words.data()));
    EXPECT_EQ(put_back(driver, row.setting, scope.place(0), words.data()), Problem::none);
    EXPECT_EQ(to_string(decode(row, read(row, scope).data())), to_string(wanted));
  }

  // The rows of this owner that the context has.
  [[nodiscard]] std::vector<const Row*> rows_of(Owner owner) const {
    std::vector<const Row*> rows;
    for (const Row& row : kRows.subspan(kIdCount)) {
      if (kSettings[row.setting].owner == owner && driver.has_row(number_of(row))) rows.push_back(&row);
    }
    return rows;
  }

  [[nodiscard]] std::string describe(Owner owner, const ObjectScope& scope,
                                     const Row* except = nullptr) const {
    std::string text;
    for (const Row* row : rows_of(owner)) {
      if (row != except)
        text += label_of(*row, {}) + to_string(decode(*row, read(*row, scope).data())) + "\n";
    }
    return text;
  }
};

TEST_F(Table, RunsOnTheContextThatWasAskedFor) {
  const char* expected = std::getenv("TEST_GL_CONTEXT");
  ASSERT_NE(expected, nullptr) << "ctest sets TEST_GL_CONTEXT";
  const bool no_error = !driver.es && driver.version >= 30 &&
                        (driver.integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_NO_ERROR_BIT) != 0;
  const std::string renderer = reinterpret_cast<const char*>(gl.GetString(GL_RENDERER));
  const std::string profile = driver.es ? "es" : driver.compatibility ? "compat" : "core";
  EXPECT_EQ(profile + "-" + std::to_string(driver.version) + "-" + renderer.substr(0, renderer.find(' ')) +
                (no_error ? "-no_error" : ""),
            expected);
}

// A setting that is dropped would hide a wrong gate from the other tests.
TEST_F(Table, TheDriverRejectsNothingThatItsVersionAndExtensionsPromise) {
  Driver tried;
  tried.load([](void*, const char* name) { return eglGetProcAddress(name); }, nullptr);
  for (const SettingNumber number : tried.rejected)
    ADD_FAILURE() << label_of(kSettings[number].rows().front(), {});
  EXPECT_EQ(tried.rows, driver.rows);
  EXPECT_TRUE(context.status()) << context.status().message();
}

TEST(Layout, NoSettingHasMoreThanOneName) {
  for (const Setting& setting : kSettings)
    EXPECT_EQ(std::ranges::count(setting.rows(), Type::object_name, &Row::type), setting.holds_names)
        << setting.title.view();
}

TEST_F(Table, AFreshContextHoldsTheDefaults) {
  const Snapshot fresh = capture(context);
  std::size_t compared = 0;
  for_each_span(driver, fresh.selection, [&](const Span& span, const Placement& placement) {
    for (const Row& row : kSettings[span.setting].rows()) {
      const bool bound_by_test = id_of(row) == Id::vertex_array_binding;
      Words initial{};
      if (!context.has(id_of(row)) || bound_by_test || !put_default(driver, row, 0, initial.data())) continue;
      for (unsigned index = span.first; index < span.end; ++index, ++compared) {
        const Word* words = &fresh.words[span.offset + ((index - span.first) * placement.words)];
        EXPECT_TRUE(is_default(driver, row, index, words))
            << label_of(row, index) << " is " << to_string(decode(row, words));
      }
    }
  });
  EXPECT_GT(compared, 200U);
}

TEST_F(Table, ChangingARowGivesExactlyThatDiffAndRestoreUndoesIt) {
  const Snapshot fresh = capture(context);
  std::size_t rows = 0;
  for (const Row& row : kRows.first(kIdCount)) {
    if (!context.has(id_of(row))) continue;
    ++rows;
    for (const Index index : indices_of(row)) {
      SCOPED_TRACE(label_of(row, index));
      prepare(row, index.value_or(0));
      const Snapshot before = capture(context);
      change(row, index, *before.get(id_of(row), index.value_or(0)));
      expect_only(row, index, before, capture(context));
      expect_restored(before);
      expect_guarded(row, index, before);
      if (before.words != fresh.words) expect_restored(fresh);
    }
  }
  EXPECT_GT(rows, 70U);
}

TEST_F(Table, ResetUndoesAChangeToEveryRowThatHasADefault) {
  const Selection all = Selection::everything().without(Id::vertex_array_binding);
  // Mesa starts with 8 bits set, where the specification has them all.
  gl.StencilMask(~0U);
  gl.StencilFunc(GL_ALWAYS, 0, ~0U);
  const Snapshot fresh = capture(context);
  std::size_t changed = 0;
  for (const Row& row : kRows.first(kIdCount)) {
    const Id id = id_of(row);
    if (!is_resettable(kSettings[row.setting]) || !context.has(id) || !all.contains(id)) continue;
    const Index index = *indices_of(row).rbegin();
    prepare(row, index.value_or(0));
    change(row, index, *get(context, id, index.value_or(0)));
    EXPECT_EQ(text_of(reset_to_defaults(context, all)), "") << label_of(row, index);
    EXPECT_EQ(changes_since(fresh), "") << label_of(row, index);
    ++changed;
  }
  EXPECT_GT(changed, 60U);
}

TEST_F(Table, RowsInsideObjectsAreReadAndWrittenBack) {
  std::size_t rows = 0;
  for (const Owner owner : {Owner::texture, Owner::sampler, Owner::buffer}) {
    if (owner == Owner::sampler && !context.has(Id::sampler_binding)) continue;
    // Mesa clamps the levels of an immutable texture as they are set.
    GLuint name = 0;
    if (owner == Owner::texture) {
      gl.GenTextures(1, &name);
      gl.BindTexture(GL_TEXTURE_2D, name);
      gl.BindTexture(GL_TEXTURE_2D, 0);
    } else {
      name = new_object(type_of(owner));
    }
    const Snapshot outside = capture(context);
    for (const Row* row : rows_of(owner)) {
      if (kSettings[row->setting].write == nullptr || row->folds_into.count != 0) continue;
      SCOPED_TRACE(label_of(*row, {}));
      const ObjectScope scope(driver, owner, name, GL_TEXTURE_2D);
      ASSERT_EQ(scope.problem(), Problem::none);
      const Words before = read(*row, scope);
      const std::string others = describe(owner, scope, row);
      EXPECT_TRUE(is_default(driver, *row, 0, before.data())) << to_string(decode(*row, before.data()));
      change_in_object(*row, name, scope);
      EXPECT_NE(read(*row, scope), before);
      EXPECT_EQ(describe(owner, scope, row), others);
      EXPECT_EQ(put_back(driver, row->setting, scope.place(0), before.data()), Problem::none);
      EXPECT_EQ(read(*row, scope), before);
      EXPECT_EQ(complaints(), "");
      ++rows;
    }
    EXPECT_EQ(changes_since(outside), "");
  }
  EXPECT_GE(rows, 4U);
}

TEST_F(Table, TexturesOfEveryTargetAreReadWithoutError) {
  for (const Row& row : kRows.first(kIdCount)) {
    const std::string_view token = row.token.view();
    if (!token.starts_with("GL_TEXTURE_BINDING_") || token.ends_with("BUFFER") || !context.has(id_of(row)))
      continue;
    const GLenum target = token_named("GL_TEXTURE_" + std::string(token.substr(token.find("BINDING_") + 8)));
    for (const GLuint name : {0U, new_texture(target)}) {
      const ObjectScope scope(driver, Owner::texture, name, target);
      ASSERT_EQ(scope.problem(), Problem::none) << token;
      const std::string text = describe(Owner::texture, scope);
      EXPECT_EQ(complaints(), "") << token << " " << name;
      if (name != 0 && target == GL_TEXTURE_2D && driver.version > 30) {
        EXPECT_NE(text.find("GL_TEXTURE_WIDTH4\n"), std::string::npos) << text;
      }
    }
  }
}

}  // namespace
