// One rank's call of an MPI function, and the data that it names.
#pragma once

#include "exec/memory.h"
#include "ir/mpi/message.h"

namespace parcheck::checks::mpi {

using ir::mpi::BasicType;
using model::Int;
using model::Site;
using model::Term;
using model::TermList;

/// A role is one of the letters of Signature::parameters.
struct Call {
  Site site;
  ir::mpi::Signature signature;
  TermList arguments;
  int rank = 0;              ///< In the world.
  std::vector<Site> callers; ///< Innermost first.
  Site branch;               ///< The innermost test of the rank around it.
  Term trip;                 ///< The symbolic trip that makes it, if any.

  const std::string& name() const { return site.text(); }
  bool is(llvm::StringRef function) const { return signature.name == function; }
  bool has(char role) const { return signature.has(role); }
  std::size_t position(char role) const;
  Term operator[](char role) const { return arguments[position(role)]; }
  const ir::Node& operand(char role) const { return site.node->kids[position(role)]; }
  /// The user's spelling, in quotes.
  std::string quoted(char role) const { return "'" + operand(role).text + "'"; }
};

/// The bytes of one element: all of a span, but for those that a pattern leaves out.
struct Layout {
  struct Comb {
    Term period;
    Term width; ///< Of each period, this much belongs.
  };
  Term first;
  Term span; ///< Null where it is not known.
  std::vector<Comb> combs;
  bool exact = true; ///< False if there are gaps that the combs do not describe.
};

struct Datatype {
  struct Scalar {
    Int offset;
    ir::Type type;
  };
  std::string name;
  const BasicType* basic = nullptr; ///< Of which all of it is made, if there is one.
  Term size;                        ///< Null where it is not known.
  Term extent;
  Layout layout;
  std::vector<Scalar> scalars; ///< All of them, or none if they are many.
  bool predefined = false;
  bool committed = false;
  bool freed = false;

  bool isDense() const { return size && extent == size && layout.span == size && layout.first.isFalse(); }
};

struct Buffer {
  char role = 's';
  Term address;
  Term count;
  const Datatype* type = nullptr;

  /// Of data; null where they are not known.
  Term bytes() const { return type->size ? count * type->size : Term(); }
  Term start() const { return type->layout.span ? address + type->layout.first : address; }
  /// From its first byte to past its last, if it has any; null where that is not known.
  Term span() const;
  /// Whether it shares a byte with a buffer that starts this far after it. Both must have a span.
  Term meets(const Buffer& other, Term distance) const;
  bool isExact() const;
  /// The same kind of data, elsewhere in the array.
  Buffer part(Term index, Term length) const {
    return {role, type->extent ? address + index * type->extent : address, length, type};
  }
};

/// What a buffer held when it was sent.
struct Payload {
  Buffer buffer;
  exec::State memory;
  unsigned marks = 0;
};

} // namespace parcheck::checks::mpi
