#include "ir/mpi/message.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <array>

namespace parcheck::ir::mpi {

using llvm::StringRef;

namespace {

using enum Family;

constexpr auto basicTypes = std::to_array<BasicType>({
    {"MPI_CHAR", 0x4c000101, Character, 1},
    {"MPI_SIGNED_CHAR", 0x4c000118, Signed, 1},
    {"MPI_UNSIGNED_CHAR", 0x4c000102, Unsigned, 1},
    {"MPI_WCHAR", 0x4c00040e, Character, 4},
    {"MPI_BYTE", byteType, Bytes, 1},
    {"MPI_PACKED", 0x4c00010f, Bytes, 1},
    {"MPI_SHORT", 0x4c000203, Signed, 2},
    {"MPI_UNSIGNED_SHORT", 0x4c000204, Unsigned, 2},
    {"MPI_INT", 0x4c000405, Signed, 4},
    {"MPI_UNSIGNED", 0x4c000406, Unsigned, 4},
    {"MPI_LONG", 0x4c000807, Signed, 8},
    {"MPI_UNSIGNED_LONG", 0x4c000808, Unsigned, 8},
    {"MPI_LONG_LONG", 0x4c000809, Signed, 8},
    {"MPI_UNSIGNED_LONG_LONG", 0x4c000819, Unsigned, 8},
    {"MPI_FLOAT", 0x4c00040a, Real, 4},
    {"MPI_DOUBLE", 0x4c00080b, Real, 8},
    {"MPI_LONG_DOUBLE", 0x4c00100c, Real, 16},
    {"MPI_INT8_T", 0x4c000137, Signed, 1},
    {"MPI_INT16_T", 0x4c000238, Signed, 2},
    {"MPI_INT32_T", 0x4c000439, Signed, 4},
    {"MPI_INT64_T", 0x4c00083a, Signed, 8},
    {"MPI_UINT8_T", 0x4c00013b, Unsigned, 1},
    {"MPI_UINT16_T", 0x4c00023c, Unsigned, 2},
    {"MPI_UINT32_T", 0x4c00043d, Unsigned, 4},
    {"MPI_UINT64_T", 0x4c00083e, Unsigned, 8},
    {"MPI_AINT", 0x4c000843, Signed, 8},
    {"MPI_OFFSET", 0x4c000844, Signed, 8},
    {"MPI_COUNT", 0x4c000845, Signed, 8},
    {"MPI_C_BOOL", 0x4c00013f, Logical, 1},
    {"MPI_CXX_BOOL", 0x4c000133, Logical, 1},
    {"MPI_C_FLOAT_COMPLEX", 0x4c000840, Complex, 8},
    {"MPI_C_DOUBLE_COMPLEX", 0x4c001041, Complex, 16},
    {"MPI_C_LONG_DOUBLE_COMPLEX", 0x4c002042, Complex, 32},
    {"MPI_CXX_FLOAT_COMPLEX", 0x4c000834, Complex, 8},
    {"MPI_CXX_DOUBLE_COMPLEX", 0x4c001035, Complex, 16},
    {"MPI_INTEGER", 0x4c00041b, Signed, 4},
    {"MPI_REAL", 0x4c00041c, Real, 4},
    {"MPI_DOUBLE_PRECISION", 0x4c00081f, Real, 8},
    {"MPI_COMPLEX", 0x4c00081e, Complex, 8},
    {"MPI_DOUBLE_COMPLEX", 0x4c001022, Complex, 16},
    {"MPI_2INT", 0x4c000816, Pair, 8},
    {"MPI_FLOAT_INT", 0x8c000000, Pair, 8},
    {"MPI_DOUBLE_INT", 0x8c000001, Pair, 16},
    {"MPI_LONG_INT", 0x8c000002, Pair, 16},
    {"MPI_SHORT_INT", 0x8c000003, Pair, 8},
    {"MPI_LONG_DOUBLE_INT", 0x8c000004, Pair, 32},
});

constexpr std::array<StringRef, 14> operatorNames = {
    "MPI_MAX", "MPI_MIN",  "MPI_SUM",  "MPI_PROD",   "MPI_LAND",   "MPI_BAND",    "MPI_LOR",
    "MPI_BOR", "MPI_LXOR", "MPI_BXOR", "MPI_MINLOC", "MPI_MAXLOC", "MPI_REPLACE", "MPI_NO_OP"};

/// The standard's name for one of Open MPI's objects.
std::string standardName(StringRef name) {
  name.consume_front("mpi_");
  if (name != "op_null") name.consume_front("op_");
  return "MPI_" + llvm::StringSwitch<StringRef>(name)
                      .Case("long_long_int", "long_long")
                      .Case("longdbl_int", "long_double_int")
                      .Case("dblprec", "double_precision")
                      .Case("cplex", "complex")
                      .Case("dblcplex", "double_complex")
                      .Case("cxx_cplex", "cxx_float_complex")
                      .Case("cxx_dblcplex", "cxx_double_complex")
                      .Default(name)
                      .upper();
}

constexpr auto collectives = std::to_array<std::pair<StringRef, const char*>>({
    {"Barrier", "m"},
    {"Bcast", "bctom"},
    {"Reduce", "srctOom"},
    {"Allreduce", "srctOm"},
    {"Scan", "srctOm"},
    {"Exscan", "srctOm"},
    {"Reduce_scatter_block", "srctOm"},
    {"Reduce_scatter", "srCtOm"},
    {"Gather", "sctrnyom"},
    {"Gatherv", "sctrNeyom"},
    {"Scatter", "sctrnyom"},
    {"Scatterv", "sCdtrnyom"},
    {"Allgather", "sctrnym"},
    {"Allgatherv", "sctrNeym"},
    {"Alltoall", "sctrnym"},
    {"Alltoallv", "sCdtrNeym"},
});

std::pair<Action, const char*> lookUp(StringRef name) {
  using enum Action;
  return llvm::StringSwitch<std::pair<Action, const char*>>(name)
      .Cases({"Send", "Ssend", "Bsend", "Rsend"}, {Transfer, "sctpgm"})
      .Cases({"Isend", "Issend", "Ibsend", "Irsend", "Send_init", "Ssend_init", "Bsend_init", "Rsend_init"},
             {Transfer, "sctpgmR"})
      .Case("Recv", {Transfer, "rnyqhmS"})
      .Cases({"Irecv", "Recv_init"}, {Transfer, "rnyqhmR"})
      .Case("Sendrecv", {Transfer, "sctpgrnyqhmS"})
      .Case("Sendrecv_replace", {Transfer, "bctpgqhmS"})
      .Case("Probe", {Probe, "qhmS"})
      .Case("Iprobe", {Probe, "qhmfS"})
      .Cases({"Start", "Request_free", "Cancel"}, {Request, "R"})
      .Case("Startall", {Request, "kR"})
      .Case("Wait", {Request, "RS"})
      .Case("Waitall", {Request, "kRS"})
      .Case("Waitany", {Request, "kRiS"})
      .Case("Waitsome", {Request, "kRxiS"})
      .Case("Test", {Request, "RfS"})
      .Case("Testall", {Request, "kRfS"})
      .Case("Testany", {Request, "kRifS"})
      .Case("Testsome", {Request, "kRxiS"})
      .Case("Init", {Start, "--"})
      .Case("Init_thread", {Start, "---x"})
      .Case("Finalize", {Finalize, ""})
      .Case("Abort", {Abort, "m-"})
      .Cases({"Comm_rank", "Comm_size"}, {Ask, "mx"})
      .Cases({"Initialized", "Finalized", "Query_thread"}, {Ask, "x"})
      .Case("Get_count", {Ask, "-tx"})
      .Cases({"Get_address", "Address"}, {Ask, "-x"})
      .Case("Pack", {Pack, "-ct--xm"})
      .Case("Unpack", {Pack, "--x-ctm"})
      .Case("Pack_size", {Pack, "ctmx"})
      .Case("Comm_dup", {NewCommunicator, "mx"})
      .Cases({"Comm_create", "Comm_dup_with_info", "Cart_sub"}, {NewCommunicator, "m-x"})
      .Case("Comm_split", {NewCommunicator, "m--x"})
      .Case("Cart_create", {NewCommunicator, "m----x"})
      .Case("Comm_free", {FreeCommunicator, "x"})
      .Case("Comm_group", {Group, "mx"})
      .Cases({"Group_incl", "Group_excl"}, {Group, "---x"})
      .Case("Dims_create", {Topology, "---"})
      .Case("Cart_shift", {Topology, "m----"})
      .Case("Cart_get", {Topology, "m----"})
      .Case("Cart_coords", {Topology, "m---"})
      .Case("Cart_rank", {Topology, "m-x"})
      .Cases({"Type_commit", "Type_free"}, {Datatype, "x"})
      .Cases({"Type_size", "Type_dup"}, {Datatype, "tx"})
      .Case("Type_contiguous", {Datatype, "-tx"})
      .Cases({"Type_vector", "Type_create_hvector", "Type_indexed", "Type_create_indexed_block"},
             {Datatype, "---tx"})
      .Case("Type_create_resized", {Datatype, "t--x"})
      .Case("Type_create_struct", {Datatype, "----x"})
      .Case("Type_create_subarray", {Datatype, "-----tx"})
      .Cases({"Wtime", "Wtick", "Get_version", "Get_library_version", "Pcontrol", "Aint_add", "Aint_diff",
              "Error_string", "Error_class"},
             {Anytime, ""})
      .Cases({"Alloc_mem", "Free_mem", "Reduce_local", "Is_thread_main", "Comm_compare", "Comm_test_inter",
              "Test_cancelled", "Topo_test", "Cartdim_get"},
             {Quiet, ""})
      .StartsWith("T_", {Anytime, ""})
      .StartsWith("Info_", {Anytime, ""})
      .Default(
          {llvm::any_of(std::array{"Type_", "Group_", "Op_", "Get_processor", "Get_elements", "Comm_get_",
                                   "Comm_set_", "Errhandler_", "Status_", "Buffer_", "Attr_"},
                        [&](const char* start) { return name.starts_with(start); })
               ? Quiet
               : Unknown,
           ""});
}

} // namespace

const Abi& abiOf(Library library) {
  static constexpr std::array<Abi, 3> known{{{-101, -102, -103, pointerType, 24, 0, 16},
                                             {-1, -1, -2, pointerType, 24, 0, 16},
                                             {-2, -1, -1, intType, 20, 8, 0}}};
  return known[library == Library::Other ? 0 : static_cast<std::size_t>(library)];
}

std::optional<std::int64_t> valueOfObject(StringRef name) {
  const std::string standard = name.consume_front("ompi_") ? standardName(name) : name.str();
  for (const BasicType& type : basicTypes)
    if (type.name == standard) return type.handle;
  if (const auto* found = llvm::find(operatorNames, standard); found != operatorNames.end())
    return static_cast<std::int64_t>(Reduction::Max) + (found - operatorNames.begin());
  return llvm::StringSwitch<std::optional<std::int64_t>>(standard)
      .Case("MPI_COMM_NULL", commNull)
      .Case("MPI_COMM_WORLD", commWorld)
      .Case("MPI_COMM_SELF", commSelf)
      .Case("MPI_GROUP_NULL", groupNull)
      .Case("MPI_GROUP_EMPTY", groupEmpty)
      .Case("MPI_DATATYPE_NULL", datatypeNull)
      .Case("MPI_OP_NULL", operatorNull)
      .Case("MPI_REQUEST_NULL", requestNull)
      .Case("MPI_BOTTOM", 0)
      .Cases({"MPI_IN_PLACE", "MPI_STATUS_IGNORE", "MPI_STATUSES_IGNORE"}, 1)
      .Default(std::nullopt);
}

Type BasicType::scalar() const {
  switch (family) {
  case Signed:
  case Character: return {TypeKind::Signed, size};
  case Unsigned: return {TypeKind::Unsigned, size};
  case Real: return {TypeKind::Float, size};
  case Logical: return boolType;
  default: return {};
  }
}

const BasicType* basicType(std::int64_t handle) {
  // MPICH's handles are ints, of which some are negative.
  const auto* found = llvm::find_if(
      basicTypes, [&](const BasicType& type) { return type.handle == static_cast<std::uint32_t>(handle); });
  return found == basicTypes.end() ? nullptr : found;
}

StringRef operatorName(std::int64_t handle) {
  const auto index = static_cast<std::size_t>(handle - static_cast<std::int64_t>(Reduction::Max));
  return index < operatorNames.size() ? operatorNames[index] : "";
}

Signature signatureOf(StringRef function) {
  if (!function.consume_front("MPI_"))
    return {function == "exit" ? Action::Exit : Action::Free, "-", function};
  if (const auto [action, parameters] = lookUp(function); action != Action::Unknown)
    return {action, parameters, function};
  for (const auto& [name, parameters] : collectives) {
    if (function == name) return {Action::Collective, parameters, name};
    if (function.starts_with("I") && function.drop_front().equals_insensitive(name))
      return {Action::Collective, std::string(parameters) + "R", name};
  }
  return {Action::Unknown, "", function};
}

} // namespace parcheck::ir::mpi
