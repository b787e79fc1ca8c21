#include "runtime/driver.h"

#include "runtime/splice.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

namespace parcheck::runtime {
namespace {

using frontend::Language;
using llvm::formatv;
using llvm::StringRef;
using outline::Shape;
using Kind = Shape::Kind;

/// `this->box.n`, `box->n` and `(*box).n` are one place.
std::string normalized(StringRef name) {
  name.consume_front("this->");
  name.consume_front("this.");
  std::string result;
  for (const StringRef part : llvm::split(name, "->")) result += (result.empty() ? "" : ".") + part.str();
  std::erase_if(result,
                [](char letter) { return letter == '(' || letter == ')' || letter == '*' || letter == ' '; });
  return result;
}

model::LaunchShape launchOf(const model::Finding& finding) {
  return finding.witness.launch.value_or(model::LaunchShape{{2, 1, 1}, {64, 1, 1}});
}

/// A part of an input: how the driver writes it, and how a witness would name it.
struct Place {
  std::string text;
  std::string name;
  unsigned depth = 0; ///< The loops around it, whose counters are parcheck_0, parcheck_1, ...

  [[nodiscard]] std::string counter() const { return "parcheck_" + std::to_string(depth); }
  [[nodiscard]] std::string position() const {
    std::string sum = "0";
    for (unsigned level = 0; level < depth; ++level) sum += " + parcheck_" + std::to_string(level);
    return depth == 0 ? sum : sum.substr(4);
  }
  [[nodiscard]] Place field(const std::string& member) const {
    return {text + "." + member, name == "this" ? member : name + "." + member, depth};
  }
};

class Writer {
public:
  Writer(const model::Finding& finding, Language language) : finding(finding), language(language) {
    for (const model::Binding& binding : finding.witness.values)
      largest = std::max(largest, std::abs(binding.value));
    if (finding.rule == "cuda-missing-bounds-check" && !extent && finding.witness.launch) endBeforeTheGrid();
    // Any launch leaves part of a roomy buffer alone, so the data ends with the element that is left out.
    if (finding.rule == "cuda-incomplete-coverage" && !finding.witness.touches.empty()) {
      extent = finding.witness.touches.front().element.value_or(0) + 1;
      allAlike = true;
    }
  }

  std::string write(const Signature& signature) {
    text = "int main(void) {\n" + signature.declarations + "parcheck_start();\n";
    std::vector<std::pair<const Shape*, Place>> outputs;
    for (const Shape& global : signature.globals) {
      outputs.emplace_back(&global, Place{global.name, global.name});
      if (!global.isInitialized || value(global.name)) fill(global, outputs.back().second);
    }
    if (signature.object) {
      create(*signature.object, "parcheck_object");
      outputs.emplace_back(&*signature.object, Place{"(*parcheck_object)", "this"});
      fill(*signature.object, outputs.back().second);
    }
    // Each parameter is a variable of its own name, which the type of a variable-length array may use.
    std::vector<std::string> arguments;
    for (const Shape& parameter : signature.parameters) {
      const Place place = declare(parameter);
      fill(parameter, place);
      outputs.emplace_back(&parameter, place);
      arguments.push_back(parameter.isTemporary ? "static_cast<" + parameter.type + "&&>(" + place.text + ")"
                                                : place.text);
    }
    setElements(signature);
    if (language == Language::Cuda) outputs.clear();
    // The untouched part of a roomy buffer would drown the rest, so the driver prints how far a checksum
    // moved.
    for (const auto [index, output] : llvm::enumerate(outputs)) {
      line("double parcheck_change{0} = 0;", index);
      sum(*output.first, output.second, formatv("parcheck_change{0} -=", index));
    }
    call(signature, llvm::join(arguments, ", "));
    for (const auto [index, output] : llvm::enumerate(outputs)) {
      sum(*output.first, output.second, formatv("parcheck_change{0} +=", index));
      line("if (parcheck_change{0} != 0) printf(\"checksum of %s moved by %.6f\\n\", {1}, "
           "parcheck_change{0});",
           index, quoted(output.second.name));
    }
    return "#line 1 \"parcheck/driver\"\n#undef main\n#include \"parcheck/driver.h\"\n" + callbacks + text +
           "return 0;\n}\n";
  }

private:
  static constexpr std::int64_t filledElements = 1 << 22;

  template <class... Values> void line(const char* pattern, Values&&... values) {
    text += formatv(false, pattern, std::forward<Values>(values)...).str() + "\n";
  }
  static std::string typeOf(const Shape& shape) { return "__typeof__(" + shape.type + ")"; }

  [[nodiscard]] std::optional<std::int64_t> value(StringRef name) const {
    for (const model::Binding& binding : finding.witness.values)
      if (normalized(binding.name) == name) return binding.value;
    return std::nullopt;
  }

  /// The value as the driver writes it. The largest may grow, where no buffer or launch is cut to fit it.
  [[nodiscard]] std::string spelled(std::int64_t given) const {
    const bool grows = language != Language::Cuda && !extent && given > 0 && given < grownSize &&
                       llvm::all_of(finding.witness.values, [&](auto& each) { return each.value <= given; });
    return formatv(grows ? "parcheck_size({0})" : "{0}LL", given);
  }

  /// No buffer is in view, so the data is what the finding speaks of: the witness's lengths, or failing those
  /// one element fewer than there are threads.
  void endBeforeTheGrid() {
    const auto [grid, block] = *finding.witness.launch;
    extent = 1;
    for (const auto [blocks, threads] : llvm::zip(grid, block))
      *extent *= std::max<std::int64_t>(blocks * threads - 1, 1);
    std::int64_t product = 1;
    for (const model::Binding& binding : finding.witness.values)
      product = std::min(product * std::clamp<std::int64_t>(binding.value, 1, *extent), *extent);
    if (finding.witness.values.empty())
      freeInteger = std::max<std::int64_t>(grid[0] * block[0] - 1, 1);
    else
      extent = product;
  }

  /// Defines a function of the callback's type that does nothing, and gives its name.
  std::string callback(const Shape& shape) {
    const std::string name = "parcheck_callback" + std::to_string(callbacks.size());
    const auto [before, after] = StringRef(shape.declarator).split('@');
    const Shape& result = shape.parts.front();
    const std::string body = result.kind == Kind::Integer || result.kind == Kind::Real
                                 ? "return (" + result.type + ")1;"
                             : result.type == "void" ? ""
                                                     : "static " + typeOf(result) + " result; return result;";
    callbacks += formatv("static {0}{1}{2} {{ {3} }\n", before, name, after, body);
    return name;
  }

  /// An object with no default constructor is put together member by member in zeroed memory.
  void create(const Shape& shape, const std::string& pointer) {
    if (shape.isConstructible) {
      line("auto* {0} = new {1}();", pointer, shape.type);
      return;
    }
    line("auto* {0} = ({1}*)calloc(1, sizeof({1}));", pointer, shape.type);
    for (const Shape& part : shape.parts)
      if (part.isConstructible && part.kind != Kind::Array)
        line("new ((void*)&{0}->{1}) {2}();", pointer, part.name, typeOf(part));
  }

  Place declare(const Shape& parameter) {
    if (!parameter.isConstructible) {
      create(parameter, parameter.name);
      return {"(*" + parameter.name + ")", parameter.name};
    }
    line("{0} {1}{2};", typeOf(parameter), parameter.name, language == Language::C ? " = {0}" : "{}");
    return {parameter.name, parameter.name};
  }

  static bool holdsContainers(const Shape& shape) {
    return llvm::any_of(shape.parts, [](const Shape& part) {
      return !part.parts.empty() && part.kind != Kind::Function &&
             (part.kind != Kind::Record || holdsContainers(part));
    });
  }

  /// A buffer is as long as the witness says, and otherwise has room for any two of its values multiplied.
  [[nodiscard]] std::string length(const Shape& container, const Place& place) const {
    const Shape& element = container.parts.front();
    if (const auto size = value(place.name + ".size")) return spelled(*size);
    const bool nested = place.depth > 0 || (!element.parts.empty() &&
                                            (element.kind != Kind::Record || holdsContainers(element)));
    const std::int64_t side = std::min<std::int64_t>(largest, 1 << 11) + 2;
    const std::int64_t roomy =
        nested ? (place.depth > 1 ? 16 : std::max<std::int64_t>(2 * side, 128))
               : std::max({std::int64_t{1} << 14, 4 * side * side, largest + largest / 8});
    const auto& touches = finding.witness.touches;
    if (!extent) return std::to_string(roomy);
    if (allAlike || (!touches.empty() && normalized(touches.front().object) == place.name))
      return std::to_string(*extent);
    // The witness may call the buffer by a name that the entry does not.
    return formatv("(parcheck_data % 2 ? {0} : {1})", *extent, roomy);
  }

  [[nodiscard]] std::string allocation(const Shape& element, const std::string& count) const {
    if (language == Language::Cuda)
      return formatv("parcheck_shared_with_device({0} * sizeof({1}))", count, element.type);
    if (language == Language::Cxx && element.isConstructible && element.kind != Kind::Array)
      return formatv("new {0}[{1}]()", typeOf(element), count);
    return formatv("calloc({0}, sizeof({1}))", count, element.type);
  }

  /// Opens a loop over a container, and gives its element.
  Place beginLoop(const Shape& container, const Place& place) {
    const Shape& element = container.parts.front();
    std::string count = length(container, place);
    std::string base = place.text;
    if (container.kind == Kind::Array) count = formatv("(long)(sizeof({0}) / sizeof({0}[0]))", base);
    if (container.kind == Kind::Vector) count = "(long)" + base + ".size()";
    if (container.kind == Kind::View) base += ".data()";
    if (container.kind == Kind::Pointer || container.kind == Kind::View)
      base = formatv("(({0}*){1})", typeOf(element), base);
    line("for (long {0} = 0; {0} < {1} && {0} < {2}; ++{0}) {{", place.counter(), count, filledElements);
    return {base + "[" + place.counter() + "]", place.name, place.depth + 1};
  }

  void fill(const Shape& shape, Place place) {
    if (shape.isConst && shape.kind != Kind::Array)
      place.text = formatv("(*({0}*)&{1})", typeOf(shape), place.text);
    switch (shape.kind) {
    case Kind::Integer:
      if (const auto given = value(place.name))
        line("{0} = ({1}){2};", place.text, shape.type, spelled(*given));
      else if (place.depth > 0)
        line("{0} = ({1})parcheck_integer({2});", place.text, shape.type, place.position());
      else
        line("{0} = ({1}){2};", place.text, shape.type, freeInteger);
      return;
    case Kind::Real: line("{0} = parcheck_real({1});", place.text, place.position()); return;
    case Kind::Lock: line("omp_init_lock(&{0});", place.text); return;
    case Kind::Communicator: line("{0} = MPI_COMM_WORLD;", place.text); return;
    case Kind::Function: line("{0} = {1};", place.text, callback(shape)); return;
    case Kind::Record:
      for (const Shape& part : shape.parts) fill(part, place.field(part.name));
      return;
    case Kind::Other: return;
    case Kind::Pointer:
      line("{0} = ({1}){2};", place.text, typeOf(shape),
           allocation(shape.parts.front(), length(shape, place)));
      break;
    case Kind::View:
      line("{0} = {1}(({2}*){3}, {4});", place.text, shape.type, typeOf(shape.parts.front()),
           allocation(shape.parts.front(), length(shape, place)), length(shape, place));
      break;
    case Kind::Vector:
      if (!shape.parts.front().isConstructible) return;
      line("{0}.resize({1});", place.text, length(shape, place));
      break;
    case Kind::Array: break;
    }
    fill(shape.parts.front(), beginLoop(shape, place));
    text += "}\n";
  }

  /// A witness may give single elements, as `next[3]`.
  void setElements(const Signature& signature) {
    for (const model::Binding& binding : finding.witness.values) {
      const auto [name, index] = StringRef(binding.name).split('[');
      const auto array = std::ranges::find(signature.parameters, name, &Shape::name);
      if (unsigned at = 0; array != signature.parameters.end() && array->kind != Kind::Record &&
                           !array->parts.empty() && array->parts.front().kind == Kind::Integer &&
                           !index.drop_back(!index.empty()).getAsInteger(10, at))
        line("*({0}*)&{1}[{2}] = {3};", typeOf(array->parts.front()), name, at, binding.value);
    }
  }

  void call(const Signature& signature, const std::string& arguments) {
    const std::string callee = (signature.object          ? "parcheck_object->"
                                : language == Language::C ? ""
                                                          : "::") +
                               signature.callee;
    if (signature.isKernel) {
      const auto [grid, block] = launchOf(finding);
      line("PARCHECK_LAUNCH(dim3({0}), dim3({1}), 32768, {2})({3});",
           llvm::make_range(grid.begin(), grid.end()), llvm::make_range(block.begin(), block.end()), callee,
           arguments);
    } else if (signature.returnsNumber) {
      line("printf(\"result = %.9g\\n\", (double){0}({1}));", callee, arguments);
    } else if (finding.rule == "omp-escaping-exception") {
      // Only an exception that cannot be caught may end the program.
      line("try {{ {0}({1}); } catch (...) {{}", callee, arguments);
    } else {
      line("{0}({1});", callee, arguments);
    }
    if (language == Language::Cuda) line("cudaDeviceSynchronize();");
  }

  void sum(const Shape& shape, const Place& place, const std::string& update) {
    if (shape.isConst || shape.kind == Kind::Function) return;
    if (shape.kind == Kind::Integer || shape.kind == Kind::Real) {
      line("{0} (1 + ({1}) % 5) * (double){2};", update, place.position(), place.text);
    } else if (shape.kind == Kind::Record) {
      for (const Shape& part : shape.parts) sum(part, place.field(part.name), update);
    } else if (!shape.parts.empty() && !shape.parts.front().isConst) {
      sum(shape.parts.front(), beginLoop(shape, place), update);
      text += "}\n";
    }
  }

  const model::Finding& finding;
  Language language;
  std::optional<std::int64_t> extent = finding.witness.extent;
  bool allAlike = false; ///< Every buffer has that extent.
  std::int64_t freeInteger = 8;
  std::int64_t largest = freeInteger;
  std::string callbacks;
  std::string text;
};

} // namespace

const std::string& entryOf(const model::Finding& finding) {
  return finding.witness.entry.empty() ? finding.function : finding.witness.entry;
}

std::string writeDriver(const Signature& signature, const model::Finding& finding, Language language) {
  return Writer(finding, language).write(signature);
}

std::string describeDriver(const Signature& signature, const model::Finding& finding) {
  std::string text =
      std::string("a driver that ") + (signature.isKernel ? "launches " : "calls ") + signature.callee;
  if (signature.isKernel) {
    const auto [grid, block] = launchOf(finding);
    text += formatv("<<<({0}), ({1})>>>", llvm::make_range(grid.begin(), grid.end()),
                    llvm::make_range(block.begin(), block.end()));
  }
  for (const auto [index, binding] : llvm::enumerate(finding.witness.values))
    text += formatv("{0}{1} = {2}", index == 0 ? " with " : ", ", binding.name, binding.value);
  return text;
}

} // namespace parcheck::runtime
