#include "analyses/conflicts/accesses/planes.hpp"

#include <bit>

namespace glstatewatch {
namespace {

unsigned planes_in_mask(GLbitfield mask) {
  return ((mask & GL_COLOR_BUFFER_BIT) != 0 ? Box::kColour : 0) |
         ((mask & GL_DEPTH_BUFFER_BIT) != 0 ? Box::kDepth : 0) |
         ((mask & GL_STENCIL_BUFFER_BIT) != 0 ? Box::kStencil : 0);
}

// A buffer, an attachment or a format.
unsigned planes_named(GLenum token) {
  switch (token) {
    case GL_DEPTH:
    case GL_DEPTH_ATTACHMENT:
    case GL_DEPTH_COMPONENT:
    case GL_DEPTH_COMPONENT16:
    case GL_DEPTH_COMPONENT24:
    case GL_DEPTH_COMPONENT32F:
      return Box::kDepth;
    case GL_STENCIL:
    case GL_STENCIL_ATTACHMENT:
    case GL_STENCIL_INDEX:
      return Box::kStencil;
    case GL_DEPTH_STENCIL:
    case GL_DEPTH_STENCIL_ATTACHMENT:
    case GL_DEPTH24_STENCIL8:
      return Box::kDepth | Box::kStencil;
    default:
      return Box::kColour;
  }
}

bool written_in(Run* run, Id id) {
  const Mark* mark = run == nullptr ? nullptr : run->log.find_mark(table::setting_of(id), {});
  return mark != nullptr && mark->written;
}

// While the framebuffer is bound.
class Planes {
 public:
  Planes(Call& call, const Use& use, bool for_reading, const Access& model, std::vector<Access>& found)
      : call_(call),
        driver_(call.context().gl()),
        use_(use),
        for_reading_(for_reading),
        model_(model),
        found_(found) {}

  void add_drawn() {
    const bool depth = is_on(GL_DEPTH_TEST);
    const bool stencil = is_on(GL_STENCIL_TEST);
    if (!depth && !stencil && model_.framebuffer == 0U) return;  // The window's colour is not followed.
    if (driver_.has(Id::rasterizer_discard) && is_on(GL_RASTERIZER_DISCARD)) return;
    narrow_to(GL_VIEWPORT);
    if (is_on(GL_SCISSOR_TEST)) narrow_to(GL_SCISSOR_BOX);
    model_.somewhere = true;
    model_.replaces = false;
    const auto compares = [&](GLenum token) {
      const GLenum function = driver_.integer(token);
      return function != GL_ALWAYS && function != GL_NEVER;
    };
    if (depth && compares(GL_DEPTH_FUNC)) add(Verb::read, Box::kDepth);
    if (stencil && compares(GL_STENCIL_FUNC))
      add(Verb::read, driver_.integer(GL_STENCIL_VALUE_MASK) & Box::kStencil);
    add(Verb::draw, Box::kColour | (depth ? writable(Box::kDepth) : 0));
    if (!stencil) return;
    const std::array operations = {driver_.integer(GL_STENCIL_FAIL),
                                   driver_.integer(GL_STENCIL_PASS_DEPTH_FAIL),
                                   driver_.integer(GL_STENCIL_PASS_DEPTH_PASS)};
    if (std::ranges::count(operations, GL_KEEP) == std::ssize(operations)) return;
    // Counting up or inverting can be undone, and an operation that the host chose draws the host's mask.
    model_.replaces =
        std::ranges::count(operations, GL_REPLACE) + std::ranges::count(operations, GL_ZERO) != 0 &&
        written_in(call_.thread.run, Id::stencil_fail);
    add(Verb::draw, writable(Box::kStencil));
  }

  void add_given() {
    const unsigned planes = planes_given();
    if (use_.verb == Verb::read || use_.verb == Verb::discard) return add(use_.verb, planes);
    if (is_on(GL_SCISSOR_TEST)) narrow_to(GL_SCISSOR_BOX);
    if (use_.verb == Verb::clear) return add(Verb::clear, writable(planes));
    model_.box.x = model_.box.x & between_corners(0);
    model_.box.y = model_.box.y & between_corners(1);
    add(use_.verb, planes);
  }

 private:
  [[nodiscard]] bool is_on(GLenum capability) const { return driver_.gl.IsEnabled(capability) != GL_FALSE; }

  [[nodiscard]] unsigned writable(unsigned planes) const {
    if ((planes & Box::kDepth) != 0 && driver_.integer(GL_DEPTH_WRITEMASK) == 0) planes &= ~Box::kDepth;
    return (planes & Box::kStencil) == 0 ? planes
                                         : planes & (driver_.integer(GL_STENCIL_WRITEMASK) | ~Box::kStencil);
  }

  void narrow_to(GLenum rectangle) {
    std::array<GLint, 4> box{};
    driver_.gl.GetIntegerv(rectangle, box.data());
    model_.box.x = model_.box.x & Interval::of(box[0], box[2]);
    model_.box.y = model_.box.y & Interval::of(box[1], box[3]);
  }

  [[nodiscard]] Interval between_corners(std::size_t axis) const {
    const auto one = static_cast<GLint>(call_.number(use_.offsets[axis]));
    const auto other = static_cast<GLint>(call_.number(use_.sizes[axis]));
    return {std::min(one, other), std::max(one, other)};
  }

  [[nodiscard]] unsigned planes_given() const {
    if (use_.store == Store::planes_by_mask) return planes_in_mask(call_.number(use_.mode));
    if (use_.store == Store::planes_by_token)
      return use_.mode == kNoArgument ? Box::kColour : planes_named(call_.number(use_.mode));
    const auto* list = call_.pointer<const GLenum>(use_.data);
    unsigned planes = 0;
    for (GLsizei at = 0; list != nullptr && at < static_cast<GLsizei>(call_.number(use_.sizes[0])); ++at)
      planes |= planes_named(list[at]);
    return planes & ~Box::kColour;
  }

  [[nodiscard]] float clear_value(bool depth) const {
    if (use_.store == Store::planes_by_mask) {
      float value = 0;
      driver_.gl.GetFloatv(depth ? GL_DEPTH_CLEAR_VALUE : GL_STENCIL_CLEAR_VALUE, &value);
      return value;
    }
    if (use_.data != kNoArgument) {
      const auto* value = call_.pointer<const Word>(use_.data);
      if (value == nullptr) return 0;
      return depth ? table::load<float>(value) : static_cast<float>(*value);
    }
    // The last two arguments are the depth and the stencil.
    const std::size_t at = call_.function.parameters().size() - 2;
    const auto value = static_cast<Word>(call_.frame.argument(depth ? at : at + 1, 1U << at));
    return depth ? std::bit_cast<float>(value) : static_cast<float>(value);
  }

  void add(Verb verb, unsigned planes) {
    if ((planes & Box::kDepth) != 0) add_attachment(verb, Box::kDepth, GL_DEPTH_ATTACHMENT);
    if ((planes & Box::kStencil) != 0) add_attachment(verb, planes & Box::kStencil, GL_STENCIL_ATTACHMENT);
    if ((planes & Box::kColour) == 0 || model_.framebuffer == 0U) return;
    const auto add_colour = [&](Id id, GLuint offset) {
      const bool selectable = driver_.has_row(static_cast<std::size_t>(id) + offset);
      const GLenum point = selectable    ? driver_.integer(table::row_of(id).token_value + offset)
                           : offset == 0 ? GL_COLOR_ATTACHMENT0
                                         : GL_NONE;
      if (point != GL_NONE) add_attachment(verb, Box::kColour, point);
    };
    constexpr GLuint kDrawBuffers = 8;
    if (for_reading_) return add_colour(Id::read_buffer, 0);
    for (GLuint buffer = 0; buffer < kDrawBuffers; ++buffer) {
      if (use_.level == kNoArgument || call_.number(use_.level) == buffer)
        add_colour(Id::draw_buffer0, buffer);
    }
  }

  void add_attachment(Verb verb, unsigned planes, GLenum point) {
    Access access = model_;
    access.verb = verb;
    access.box.planes = planes;
    if (verb == Verb::clear && planes != Box::kColour) access.cleared_to = clear_value(planes == Box::kDepth);
    if (model_.framebuffer == 0U) return found_.push_back(access);
    const auto get = [&](GLenum token) {
      GLint value = 0;
      driver_.gl.GetFramebufferAttachmentParameteriv(
          for_reading_ ? GL_READ_FRAMEBUFFER : driver_.draw_target(), point, token, &value);
      return value;
    };
    const GLint type = get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type != GL_TEXTURE && type != GL_RENDERBUFFER) return;
    access.type = type == GL_TEXTURE ? ObjectType::texture : ObjectType::renderbuffer;
    access.name = get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (type == GL_TEXTURE) {
      access.box.levels = Interval::of(get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL), 1);
      if (const GLint face = get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE); face != 0) {
        access.box.z = Interval::of(face - GL_TEXTURE_CUBE_MAP_POSITIVE_X, 1);
      } else if (driver_.has(Id::framebuffer_attachment_texture_layer)) {
        access.box.z = Interval::of(get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER), 1);
      }
    }
    found_.push_back(access);
  }

  Call& call_;
  const table::Driver& driver_;
  const Use& use_;
  bool for_reading_;
  Access model_;
  std::vector<Access>& found_;
};

}  // namespace

void add_planes(Call& call, const Use& use, std::vector<Access>& found) {
  const table::Driver& driver = call.context().gl();
  const GLenum target = use.target == kNoArgument ? use.bound_to : call.number(use.target);
  const bool for_reading = target == GL_READ_FRAMEBUFFER && driver.has(Id::read_framebuffer_binding);
  const Owner owner = for_reading ? Owner::read_framebuffer : Owner::framebuffer;
  const GLuint bound = bound_object(driver, owner);
  const GLuint name = use.name == kNoArgument ? bound : call.number(use.name);
  Access model{.type = ObjectType::framebuffer, .framebuffer = name};
  // Nobody is handed the window's framebuffer, so naming it is as good as finding it bound.
  if (!for_reading && (use.name == kNoArgument || name == 0))
    model.route = {table::setting_of(Id::draw_framebuffer_binding), 0, name};
  std::optional<table::ObjectScope> scope;
  if (name != bound && name != 0 && scope.emplace(driver, owner, name).problem() != glstate::Problem::none)
    return;
  Planes planes(call, use, for_reading, model, found);
  use.store == Store::planes_drawn ? planes.add_drawn() : planes.add_given();
}

}  // namespace glstatewatch
