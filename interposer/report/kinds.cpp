#include "report/kinds.hpp"

#include <stdexcept>

namespace glstatewatch::report {
namespace {

constexpr KindInfo kKinds[]{
    {.kind = Kind::state,
     .name = "state",
     .severity = Severity::error,
     .meaning = "A region left context state changed.",
     .headline = "leaks {title}",
     .effect = "later calls see a value that the host did not set",
     .remedy = "{subject} is not put back. Undo that in the region itself.",
     .mend = Mend::guard,
     .leak = true},
    {.kind = Kind::object_state,
     .name = "object_state",
     .severity = Severity::error,
     .meaning = "A region left state changed inside one of the host's objects.",
     .headline = "changes {title} in the host's {object}",
     .effect = "later calls see a value that the host did not set",
     .remedy = "{subject} is changed. Use an object of the region's own, or put the value back by hand.",
     .mend = Mend::guard,
     .leak = true},
    {.kind = Kind::object_deleted,
     .name = "object_deleted",
     .severity = Severity::error,
     .meaning = "A region deleted one of the host's objects.",
     .headline = "deletes the host's {object}",
     .effect = "the host's next use of that name fails, or reaches another object",
     .remedy = "the host's {subject} is deleted. Delete only what the region created, and only once."},
    {.kind = Kind::object_leak,
     .name = "object_leak",
     .severity = Severity::error,
     .meaning = "A region's live objects keep growing from run to run.",
     .headline = "keeps creating {type} objects that it never deletes",
     .effect = "the driver's memory grows for as long as the program runs",
     .remedy = "{subject} keep growing. Create them once, or delete them in the same run.",
     .subject = "live {type} objects"},
    {.kind = Kind::gl_error,
     .name = "gl_error",
     .severity = Severity::error,
     .meaning = "A region raised a GL error and left it pending.",
     .headline = "leaves a GL error pending",
     .effect = "the host's next glGetError returns this error, so a call that worked seems to have failed, "
               "and an error of the host's own can be lost",
     .remedy = "{after} is left pending. Correct the call that raises it."},
    {.kind = Kind::context,
     .name = "context",
     .severity = Severity::error,
     .meaning = "A region left another context or surface current, or none.",
     .headline = "leaves another context or surface current, or none",
     .effect = "the host's later calls go to the wrong context or surface, or nowhere",
     .remedy = "another context or surface is left current. Make the host's current again before returning."},
    {.kind = Kind::unbalanced,
     .name = "unbalanced",
     .severity = Severity::error,
     .meaning = "A region ended without a begin, or was still open at exit.",
     .headline = "has a begin or an end without its partner",
     .effect = "part of the program's work was not checked",
     .remedy = "the markers do not pair up. GLSTATEWATCH_SCOPE ends a region on every path."},
    {.kind = Kind::overwritten,
     .name = "overwritten",
     .severity = Severity::error,
     .meaning = "Through a binding that it inherited, a region replaced contents that the host had written "
                "and later read.",
     .headline = "overwrites what the host put in its {object}",
     .effect = "the host reads the region's contents where it expects its own",
     .remedy = "the host's contents of {subject} are replaced. Bind an object of the region's own before the "
               "write, or leave the write out."},
    {.kind = Kind::stale,
     .name = "stale",
     .severity = Severity::error,
     .meaning =
         "A region relied on a value that it left in an earlier run, and the host has changed it since.",
     .headline = "relies on {subject} as it left it, but the host has changed it",
     .effect = "the region works with the host's value where it expects its own",
     .remedy = "{subject} is not what the region left, and a guard would take the region's value away too. "
               "Have the SDK set it in each run, or reset the SDK's state cache before each call.",
     .blame = Blame::used_by},
    {.kind = Kind::no_context,
     .name = "no_context",
     .severity = Severity::error,
     .meaning = "A region called GL on a thread that has no current context.",
     .headline = "calls GL with no context current",
     .effect = "the call does nothing, and objects that it should create do not exist",
     .remedy = "GL is called with no context current. Make one current first, or move the call to the thread "
               "that has one."},
    {.kind = Kind::bad_name,
     .name = "bad_name",
     .severity = Severity::error,
     .meaning = "A name was used that was deleted, or that belongs to a context which does not share it.",
     .headline = "has a part in a bad name: {object} is deleted, or another context's",
     .effect = "the call fails, or reaches another object than its caller means",
     .remedy = "{subject} is deleted, or another context's. Tell a name's users when it is deleted, and keep "
               "objects that are not shared for each context.",
     .blame = Blame::used_by},
    {.kind = Kind::unsynchronized,
     .name = "unsynchronized",
     .severity = Severity::error,
     .meaning = "One context wrote a shared object and another read it, with no flush, fence, finish or "
                "context switch between them.",
     .headline = "shares {object} between contexts without synchronizing them",
     .effect = "the reader may get old or half-written contents",
     .remedy = "{subject} is read before its write is submitted. Follow the write with glFenceSync and "
               "glFlush, and have the reader call glWaitSync."},
    {.kind = Kind::inherited,
     .name = "inherited",
     .severity = Severity::warning,
     .meaning = "A region used non-default host state that it never set.",
     .headline = "inherits {title} from the host",
     .effect = "what the region draws, uploads or reads depends on what the host left set",
     .remedy = "{subject} is inherited from the host. Set it before it is used, and put it back after.",
     .blame = Blame::used_by,
     .mend = Mend::reset,
     .one_value = true,
     .folded = "inherits {} from the host",
     .folded_item = "{subject} = {change}"},
    {.kind = Kind::latent,
     .name = "latent",
     .severity = Severity::warning,
     .meaning = "A region set state that it never saved, and it happens to end as it began.",
     .headline = "sets {title} without saving it",
     .effect = "this leaks in any host that holds another value",
     .remedy = "{subject} is not put back. Undo that in the region itself.",
     .mend = Mend::guard,
     .one_value = true,
     .folded = "sets {} that it never saved (latent)"},
    {.kind = Kind::foreign_error,
     .name = "foreign_error",
     .severity = Severity::warning,
     .meaning = "A region's glGetError took an error that the host had left pending.",
     .headline = "takes a GL error that the host had left pending",
     .effect = "the host never learns that its call failed, and the region may take the error for its own",
     .remedy =
         "the host's {before} is taken by the region. Have the host read its errors before it calls the SDK.",
     .blame = Blame::used_by,
     .one_value = true},
};

}  // namespace

std::span<const KindInfo> all_kinds() { return kKinds; }

const KindInfo& info_of(Kind kind) {
  for (const KindInfo& info : kKinds) {
    if (info.kind == kind) return info;
  }
  throw std::logic_error("a kind of finding has no row");
}

std::size_t position_of(Kind kind) { return static_cast<std::size_t>(&info_of(kind) - kKinds); }

std::optional<Kind> kind_named(std::string_view name) {
  for (const KindInfo& info : kKinds) {
    if (info.name == name) return info.kind;
  }
  return std::nullopt;
}

}  // namespace glstatewatch::report
