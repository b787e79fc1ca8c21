/* MPI 3.1's C interface, for checking a program where no MPI library is in view. It is never linked.
 *
 * Each predefined handle and special buffer is the address of an object, and each constant an enumerator,
 * that has the standard's own name, so a report can use that name. The macros are for code that tests with
 * #ifdef, and a macro is not expanded inside itself. */
#ifndef PARCHECK_MPI_H
#define PARCHECK_MPI_H

#include <stddef.h>

#define MPI_VERSION 3
#define MPI_SUBVERSION 1
#define MPI_MAX_DATAREP_STRING 128
#define MPI_MAX_ERROR_STRING 256
#define MPI_MAX_INFO_KEY 36
#define MPI_MAX_INFO_VAL 256
#define MPI_MAX_LIBRARY_VERSION_STRING 256
#define MPI_MAX_OBJECT_NAME 64
#define MPI_MAX_PORT_NAME 1024
#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_BSEND_OVERHEAD 128

#ifdef __cplusplus
extern "C" {
#endif

typedef ptrdiff_t MPI_Aint;
typedef long long MPI_Count;
typedef long long MPI_Offset;
typedef int MPI_Fint;

typedef struct MPI_Status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  MPI_Count parcheck_bytes;
} MPI_Status;

typedef struct parcheck_mpi_comm* MPI_Comm;
extern struct parcheck_mpi_comm MPI_COMM_NULL, MPI_COMM_WORLD, MPI_COMM_SELF;
#define MPI_COMM_NULL (&MPI_COMM_NULL)
#define MPI_COMM_WORLD (&MPI_COMM_WORLD)
#define MPI_COMM_SELF (&MPI_COMM_SELF)

typedef struct parcheck_mpi_group* MPI_Group;
extern struct parcheck_mpi_group MPI_GROUP_NULL, MPI_GROUP_EMPTY;
#define MPI_GROUP_NULL (&MPI_GROUP_NULL)
#define MPI_GROUP_EMPTY (&MPI_GROUP_EMPTY)

typedef struct parcheck_mpi_request* MPI_Request;
extern struct parcheck_mpi_request MPI_REQUEST_NULL;
#define MPI_REQUEST_NULL (&MPI_REQUEST_NULL)

typedef struct parcheck_mpi_message* MPI_Message;
extern struct parcheck_mpi_message MPI_MESSAGE_NULL, MPI_MESSAGE_NO_PROC;
#define MPI_MESSAGE_NULL (&MPI_MESSAGE_NULL)
#define MPI_MESSAGE_NO_PROC (&MPI_MESSAGE_NO_PROC)

typedef struct parcheck_mpi_info* MPI_Info;
extern struct parcheck_mpi_info MPI_INFO_NULL, MPI_INFO_ENV;
#define MPI_INFO_NULL (&MPI_INFO_NULL)
#define MPI_INFO_ENV (&MPI_INFO_ENV)

typedef struct parcheck_mpi_win* MPI_Win;
extern struct parcheck_mpi_win MPI_WIN_NULL;
#define MPI_WIN_NULL (&MPI_WIN_NULL)

typedef struct parcheck_mpi_file* MPI_File;
extern struct parcheck_mpi_file MPI_FILE_NULL;
#define MPI_FILE_NULL (&MPI_FILE_NULL)

typedef struct parcheck_mpi_errhandler* MPI_Errhandler;
extern struct parcheck_mpi_errhandler MPI_ERRHANDLER_NULL, MPI_ERRORS_ARE_FATAL, MPI_ERRORS_RETURN;
#define MPI_ERRHANDLER_NULL (&MPI_ERRHANDLER_NULL)
#define MPI_ERRORS_ARE_FATAL (&MPI_ERRORS_ARE_FATAL)
#define MPI_ERRORS_RETURN (&MPI_ERRORS_RETURN)

typedef struct parcheck_mpi_op* MPI_Op;
extern struct parcheck_mpi_op MPI_OP_NULL, MPI_MAX, MPI_MIN, MPI_SUM, MPI_PROD, MPI_LAND, MPI_BAND, MPI_LOR,
    MPI_BOR, MPI_LXOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC, MPI_REPLACE, MPI_NO_OP;
#define MPI_OP_NULL (&MPI_OP_NULL)
#define MPI_MAX (&MPI_MAX)
#define MPI_MIN (&MPI_MIN)
#define MPI_SUM (&MPI_SUM)
#define MPI_PROD (&MPI_PROD)
#define MPI_LAND (&MPI_LAND)
#define MPI_BAND (&MPI_BAND)
#define MPI_LOR (&MPI_LOR)
#define MPI_BOR (&MPI_BOR)
#define MPI_LXOR (&MPI_LXOR)
#define MPI_BXOR (&MPI_BXOR)
#define MPI_MAXLOC (&MPI_MAXLOC)
#define MPI_MINLOC (&MPI_MINLOC)
#define MPI_REPLACE (&MPI_REPLACE)
#define MPI_NO_OP (&MPI_NO_OP)

typedef struct parcheck_mpi_datatype* MPI_Datatype;
extern struct parcheck_mpi_datatype MPI_DATATYPE_NULL, MPI_CHAR, MPI_SIGNED_CHAR, MPI_UNSIGNED_CHAR,
    MPI_WCHAR, MPI_SHORT, MPI_UNSIGNED_SHORT, MPI_INT, MPI_UNSIGNED, MPI_LONG, MPI_UNSIGNED_LONG,
    MPI_LONG_LONG, MPI_UNSIGNED_LONG_LONG, MPI_FLOAT, MPI_DOUBLE, MPI_LONG_DOUBLE, MPI_C_BOOL, MPI_INT8_T,
    MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T,
    MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_C_LONG_DOUBLE_COMPLEX, MPI_BYTE, MPI_PACKED, MPI_AINT,
    MPI_OFFSET, MPI_COUNT, MPI_CXX_BOOL, MPI_CXX_FLOAT_COMPLEX, MPI_CXX_DOUBLE_COMPLEX,
    MPI_CXX_LONG_DOUBLE_COMPLEX, MPI_FLOAT_INT, MPI_DOUBLE_INT, MPI_LONG_INT, MPI_2INT, MPI_SHORT_INT,
    MPI_LONG_DOUBLE_INT, MPI_INTEGER, MPI_REAL, MPI_DOUBLE_PRECISION, MPI_COMPLEX, MPI_DOUBLE_COMPLEX,
    MPI_LOGICAL, MPI_CHARACTER, MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8, MPI_INTEGER16,
    MPI_REAL4, MPI_REAL8, MPI_REAL16, MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32, MPI_2REAL,
    MPI_2DOUBLE_PRECISION, MPI_2INTEGER, MPI_LB, MPI_UB;
#define MPI_DATATYPE_NULL (&MPI_DATATYPE_NULL)
#define MPI_CHAR (&MPI_CHAR)
#define MPI_SIGNED_CHAR (&MPI_SIGNED_CHAR)
#define MPI_UNSIGNED_CHAR (&MPI_UNSIGNED_CHAR)
#define MPI_WCHAR (&MPI_WCHAR)
#define MPI_SHORT (&MPI_SHORT)
#define MPI_UNSIGNED_SHORT (&MPI_UNSIGNED_SHORT)
#define MPI_INT (&MPI_INT)
#define MPI_UNSIGNED (&MPI_UNSIGNED)
#define MPI_LONG (&MPI_LONG)
#define MPI_UNSIGNED_LONG (&MPI_UNSIGNED_LONG)
#define MPI_LONG_LONG (&MPI_LONG_LONG)
#define MPI_UNSIGNED_LONG_LONG (&MPI_UNSIGNED_LONG_LONG)
#define MPI_FLOAT (&MPI_FLOAT)
#define MPI_DOUBLE (&MPI_DOUBLE)
#define MPI_LONG_DOUBLE (&MPI_LONG_DOUBLE)
#define MPI_C_BOOL (&MPI_C_BOOL)
#define MPI_INT8_T (&MPI_INT8_T)
#define MPI_INT16_T (&MPI_INT16_T)
#define MPI_INT32_T (&MPI_INT32_T)
#define MPI_INT64_T (&MPI_INT64_T)
#define MPI_UINT8_T (&MPI_UINT8_T)
#define MPI_UINT16_T (&MPI_UINT16_T)
#define MPI_UINT32_T (&MPI_UINT32_T)
#define MPI_UINT64_T (&MPI_UINT64_T)
#define MPI_C_FLOAT_COMPLEX (&MPI_C_FLOAT_COMPLEX)
#define MPI_C_DOUBLE_COMPLEX (&MPI_C_DOUBLE_COMPLEX)
#define MPI_C_LONG_DOUBLE_COMPLEX (&MPI_C_LONG_DOUBLE_COMPLEX)
#define MPI_BYTE (&MPI_BYTE)
#define MPI_PACKED (&MPI_PACKED)
#define MPI_AINT (&MPI_AINT)
#define MPI_OFFSET (&MPI_OFFSET)
#define MPI_COUNT (&MPI_COUNT)
#define MPI_CXX_BOOL (&MPI_CXX_BOOL)
#define MPI_CXX_FLOAT_COMPLEX (&MPI_CXX_FLOAT_COMPLEX)
#define MPI_CXX_DOUBLE_COMPLEX (&MPI_CXX_DOUBLE_COMPLEX)
#define MPI_CXX_LONG_DOUBLE_COMPLEX (&MPI_CXX_LONG_DOUBLE_COMPLEX)
#define MPI_FLOAT_INT (&MPI_FLOAT_INT)
#define MPI_DOUBLE_INT (&MPI_DOUBLE_INT)
#define MPI_LONG_INT (&MPI_LONG_INT)
#define MPI_2INT (&MPI_2INT)
#define MPI_SHORT_INT (&MPI_SHORT_INT)
#define MPI_LONG_DOUBLE_INT (&MPI_LONG_DOUBLE_INT)
#define MPI_INTEGER (&MPI_INTEGER)
#define MPI_REAL (&MPI_REAL)
#define MPI_DOUBLE_PRECISION (&MPI_DOUBLE_PRECISION)
#define MPI_COMPLEX (&MPI_COMPLEX)
#define MPI_DOUBLE_COMPLEX (&MPI_DOUBLE_COMPLEX)
#define MPI_LOGICAL (&MPI_LOGICAL)
#define MPI_CHARACTER (&MPI_CHARACTER)
#define MPI_INTEGER1 (&MPI_INTEGER1)
#define MPI_INTEGER2 (&MPI_INTEGER2)
#define MPI_INTEGER4 (&MPI_INTEGER4)
#define MPI_INTEGER8 (&MPI_INTEGER8)
#define MPI_INTEGER16 (&MPI_INTEGER16)
#define MPI_REAL4 (&MPI_REAL4)
#define MPI_REAL8 (&MPI_REAL8)
#define MPI_REAL16 (&MPI_REAL16)
#define MPI_COMPLEX8 (&MPI_COMPLEX8)
#define MPI_COMPLEX16 (&MPI_COMPLEX16)
#define MPI_COMPLEX32 (&MPI_COMPLEX32)
#define MPI_2REAL (&MPI_2REAL)
#define MPI_2DOUBLE_PRECISION (&MPI_2DOUBLE_PRECISION)
#define MPI_2INTEGER (&MPI_2INTEGER)
#define MPI_LB (&MPI_LB)
#define MPI_UB (&MPI_UB)
#define MPI_LONG_LONG_INT MPI_LONG_LONG
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX

extern MPI_Status MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE;
#define MPI_STATUS_IGNORE (&MPI_STATUS_IGNORE)
#define MPI_STATUSES_IGNORE (&MPI_STATUSES_IGNORE)
extern int MPI_ERRCODES_IGNORE, MPI_UNWEIGHTED, MPI_WEIGHTS_EMPTY;
#define MPI_ERRCODES_IGNORE (&MPI_ERRCODES_IGNORE)
#define MPI_UNWEIGHTED (&MPI_UNWEIGHTED)
#define MPI_WEIGHTS_EMPTY (&MPI_WEIGHTS_EMPTY)
extern char MPI_IN_PLACE, MPI_BOTTOM;
#define MPI_IN_PLACE ((void*)&MPI_IN_PLACE)
#define MPI_BOTTOM ((void*)&MPI_BOTTOM)
#define MPI_ARGV_NULL ((char**)0)
#define MPI_ARGVS_NULL ((char***)0)

/* The standard leaves these values open. They differ from each other, and from the -1 of a rank or tag that
 * is merely wrong. */
enum {
  MPI_ANY_SOURCE = -101,
  MPI_ANY_TAG = -102,
  MPI_PROC_NULL = -103,
  MPI_ROOT = -104,
  MPI_UNDEFINED = -32766
};
#define MPI_ANY_SOURCE MPI_ANY_SOURCE
#define MPI_ANY_TAG MPI_ANY_TAG
#define MPI_PROC_NULL MPI_PROC_NULL
#define MPI_ROOT MPI_ROOT
#define MPI_UNDEFINED MPI_UNDEFINED

enum {
  MPI_SUCCESS,
  MPI_ERR_BUFFER,
  MPI_ERR_COUNT,
  MPI_ERR_TYPE,
  MPI_ERR_TAG,
  MPI_ERR_COMM,
  MPI_ERR_RANK,
  MPI_ERR_REQUEST,
  MPI_ERR_ROOT,
  MPI_ERR_GROUP,
  MPI_ERR_OP,
  MPI_ERR_TOPOLOGY,
  MPI_ERR_DIMS,
  MPI_ERR_ARG,
  MPI_ERR_UNKNOWN,
  MPI_ERR_TRUNCATE,
  MPI_ERR_OTHER,
  MPI_ERR_INTERN,
  MPI_ERR_IN_STATUS,
  MPI_ERR_PENDING,
  MPI_ERR_ACCESS,
  MPI_ERR_AMODE,
  MPI_ERR_ASSERT,
  MPI_ERR_BAD_FILE,
  MPI_ERR_BASE,
  MPI_ERR_CONVERSION,
  MPI_ERR_DISP,
  MPI_ERR_DUP_DATAREP,
  MPI_ERR_FILE_EXISTS,
  MPI_ERR_FILE_IN_USE,
  MPI_ERR_FILE,
  MPI_ERR_INFO_KEY,
  MPI_ERR_INFO_NOKEY,
  MPI_ERR_INFO_VALUE,
  MPI_ERR_INFO,
  MPI_ERR_IO,
  MPI_ERR_KEYVAL,
  MPI_ERR_LOCKTYPE,
  MPI_ERR_NAME,
  MPI_ERR_NO_MEM,
  MPI_ERR_NOT_SAME,
  MPI_ERR_NO_SPACE,
  MPI_ERR_NO_SUCH_FILE,
  MPI_ERR_PORT,
  MPI_ERR_QUOTA,
  MPI_ERR_READ_ONLY,
  MPI_ERR_RMA_ATTACH,
  MPI_ERR_RMA_CONFLICT,
  MPI_ERR_RMA_FLAVOR,
  MPI_ERR_RMA_RANGE,
  MPI_ERR_RMA_SHARED,
  MPI_ERR_RMA_SYNC,
  MPI_ERR_SERVICE,
  MPI_ERR_SIZE,
  MPI_ERR_SPAWN,
  MPI_ERR_UNSUPPORTED_DATAREP,
  MPI_ERR_UNSUPPORTED_OPERATION,
  MPI_ERR_WIN,
  MPI_ERR_LASTCODE
};
#define MPI_SUCCESS MPI_SUCCESS
enum { MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE };
enum { MPI_IDENT, MPI_CONGRUENT, MPI_SIMILAR, MPI_UNEQUAL };
enum { MPI_CART = 1, MPI_GRAPH, MPI_DIST_GRAPH };
enum { MPI_COMM_TYPE_SHARED };
enum {
  MPI_KEYVAL_INVALID = -1,
  MPI_TAG_UB,
  MPI_HOST,
  MPI_IO,
  MPI_WTIME_IS_GLOBAL,
  MPI_APPNUM,
  MPI_LASTUSEDCODE,
  MPI_UNIVERSE_SIZE,
  MPI_WIN_BASE,
  MPI_WIN_SIZE,
  MPI_WIN_DISP_UNIT,
  MPI_WIN_CREATE_FLAVOR,
  MPI_WIN_MODEL
};
enum { MPI_WIN_FLAVOR_CREATE = 1, MPI_WIN_FLAVOR_ALLOCATE, MPI_WIN_FLAVOR_DYNAMIC, MPI_WIN_FLAVOR_SHARED };
enum { MPI_WIN_UNIFIED, MPI_WIN_SEPARATE };
enum { MPI_LOCK_EXCLUSIVE = 1, MPI_LOCK_SHARED };
enum {
  MPI_MODE_NOCHECK = 1,
  MPI_MODE_NOPRECEDE = 2,
  MPI_MODE_NOPUT = 4,
  MPI_MODE_NOSTORE = 8,
  MPI_MODE_NOSUCCEED = 16
};
enum {
  MPI_MODE_CREATE = 1,
  MPI_MODE_RDONLY = 2,
  MPI_MODE_WRONLY = 4,
  MPI_MODE_RDWR = 8,
  MPI_MODE_DELETE_ON_CLOSE = 16,
  MPI_MODE_UNIQUE_OPEN = 32,
  MPI_MODE_EXCL = 64,
  MPI_MODE_APPEND = 128,
  MPI_MODE_SEQUENTIAL = 256
};
enum { MPI_SEEK_SET, MPI_SEEK_CUR, MPI_SEEK_END, MPI_DISPLACEMENT_CURRENT = -105 };
enum { MPI_ORDER_C, MPI_ORDER_FORTRAN };
enum { MPI_DISTRIBUTE_DFLT_DARG = -1, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE };
enum { MPI_TYPECLASS_INTEGER = 1, MPI_TYPECLASS_REAL, MPI_TYPECLASS_COMPLEX };
enum {
  MPI_COMBINER_NAMED,
  MPI_COMBINER_DUP,
  MPI_COMBINER_CONTIGUOUS,
  MPI_COMBINER_VECTOR,
  MPI_COMBINER_HVECTOR,
  MPI_COMBINER_INDEXED,
  MPI_COMBINER_HINDEXED,
  MPI_COMBINER_INDEXED_BLOCK,
  MPI_COMBINER_HINDEXED_BLOCK,
  MPI_COMBINER_STRUCT,
  MPI_COMBINER_SUBARRAY,
  MPI_COMBINER_DARRAY,
  MPI_COMBINER_F90_REAL,
  MPI_COMBINER_F90_COMPLEX,
  MPI_COMBINER_F90_INTEGER,
  MPI_COMBINER_RESIZED
};

typedef void MPI_User_function(void* in, void* inout, int* len, MPI_Datatype* datatype);
typedef void MPI_Comm_errhandler_function(MPI_Comm* comm, int* code, ...);
typedef void MPI_Win_errhandler_function(MPI_Win* win, int* code, ...);
typedef void MPI_File_errhandler_function(MPI_File* file, int* code, ...);
typedef int MPI_Grequest_query_function(void* state, MPI_Status* status);
typedef int MPI_Grequest_free_function(void* state);
typedef int MPI_Grequest_cancel_function(void* state, int complete);
typedef int MPI_Datarep_extent_function(MPI_Datatype datatype, MPI_Aint* extent, void* state);
typedef int MPI_Datarep_conversion_function(void* userbuf, MPI_Datatype datatype, int count, void* filebuf,
                                            MPI_Offset position, void* state);
#define MPI_CONVERSION_FN_NULL ((MPI_Datarep_conversion_function*)0)

typedef int MPI_Comm_copy_attr_function(MPI_Comm object, int keyval, void* state, void* in, void* out,
                                        int* flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm object, int keyval, void* value, void* state);
MPI_Comm_copy_attr_function MPI_COMM_NULL_COPY_FN, MPI_COMM_DUP_FN;
MPI_Comm_delete_attr_function MPI_COMM_NULL_DELETE_FN;
typedef int MPI_Type_copy_attr_function(MPI_Datatype object, int keyval, void* state, void* in, void* out,
                                        int* flag);
typedef int MPI_Type_delete_attr_function(MPI_Datatype object, int keyval, void* value, void* state);
MPI_Type_copy_attr_function MPI_TYPE_NULL_COPY_FN, MPI_TYPE_DUP_FN;
MPI_Type_delete_attr_function MPI_TYPE_NULL_DELETE_FN;
typedef int MPI_Win_copy_attr_function(MPI_Win object, int keyval, void* state, void* in, void* out,
                                       int* flag);
typedef int MPI_Win_delete_attr_function(MPI_Win object, int keyval, void* value, void* state);
MPI_Win_copy_attr_function MPI_WIN_NULL_COPY_FN, MPI_WIN_DUP_FN;
MPI_Win_delete_attr_function MPI_WIN_NULL_DELETE_FN;
typedef MPI_Comm_copy_attr_function MPI_Copy_function;
typedef MPI_Comm_delete_attr_function MPI_Delete_function;
MPI_Copy_function MPI_NULL_COPY_FN, MPI_DUP_FN;
MPI_Delete_function MPI_NULL_DELETE_FN;

/* Each procedure has a twin for profiling tools. */
#define PARCHECK_MPI(name, ...) int MPI_##name(__VA_ARGS__), PMPI_##name(__VA_ARGS__)

/* The environment */
PARCHECK_MPI(Init, int* argc, char*** argv);
PARCHECK_MPI(Init_thread, int* argc, char*** argv, int required, int* provided);
PARCHECK_MPI(Finalize, void);
PARCHECK_MPI(Initialized, int* flag);
PARCHECK_MPI(Finalized, int* flag);
PARCHECK_MPI(Is_thread_main, int* flag);
PARCHECK_MPI(Query_thread, int* provided);
PARCHECK_MPI(Abort, MPI_Comm comm, int errorcode);
PARCHECK_MPI(Get_version, int* version, int* subversion);
PARCHECK_MPI(Get_library_version, char* name, int* resultlen);
PARCHECK_MPI(Get_processor_name, char* name, int* resultlen);
PARCHECK_MPI(Alloc_mem, MPI_Aint size, MPI_Info info, void* baseptr);
PARCHECK_MPI(Free_mem, void* base);
PARCHECK_MPI(Error_string, int errorcode, char* string, int* resultlen);
PARCHECK_MPI(Error_class, int errorcode, int* errorclass);
PARCHECK_MPI(Add_error_class, int* errorclass);
PARCHECK_MPI(Add_error_code, int errorclass, int* errorcode);
PARCHECK_MPI(Add_error_string, int errorcode, const char* string);
PARCHECK_MPI(Errhandler_free, MPI_Errhandler* errhandler);
PARCHECK_MPI(Pcontrol, int level, ...);
double MPI_Wtime(void), PMPI_Wtime(void), MPI_Wtick(void), PMPI_Wtick(void);
PARCHECK_MPI(Comm_create_errhandler, MPI_Comm_errhandler_function* function, MPI_Errhandler* errhandler);
PARCHECK_MPI(Comm_set_errhandler, MPI_Comm comm, MPI_Errhandler errhandler);
PARCHECK_MPI(Comm_get_errhandler, MPI_Comm comm, MPI_Errhandler* errhandler);
PARCHECK_MPI(Comm_call_errhandler, MPI_Comm comm, int errorcode);
PARCHECK_MPI(Comm_set_info, MPI_Comm comm, MPI_Info info);
PARCHECK_MPI(Comm_get_info, MPI_Comm comm, MPI_Info* info);
PARCHECK_MPI(Win_create_errhandler, MPI_Win_errhandler_function* function, MPI_Errhandler* errhandler);
PARCHECK_MPI(Win_set_errhandler, MPI_Win win, MPI_Errhandler errhandler);
PARCHECK_MPI(Win_get_errhandler, MPI_Win win, MPI_Errhandler* errhandler);
PARCHECK_MPI(Win_call_errhandler, MPI_Win win, int errorcode);
PARCHECK_MPI(Win_set_info, MPI_Win win, MPI_Info info);
PARCHECK_MPI(Win_get_info, MPI_Win win, MPI_Info* info);
PARCHECK_MPI(File_create_errhandler, MPI_File_errhandler_function* function, MPI_Errhandler* errhandler);
PARCHECK_MPI(File_set_errhandler, MPI_File fh, MPI_Errhandler errhandler);
PARCHECK_MPI(File_get_errhandler, MPI_File fh, MPI_Errhandler* errhandler);
PARCHECK_MPI(File_call_errhandler, MPI_File fh, int errorcode);
PARCHECK_MPI(File_set_info, MPI_File fh, MPI_Info info);
PARCHECK_MPI(File_get_info, MPI_File fh, MPI_Info* info);

/* Point-to-point communication */
PARCHECK_MPI(Send, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
PARCHECK_MPI(Bsend, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
PARCHECK_MPI(Ssend, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
PARCHECK_MPI(Rsend, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm);
PARCHECK_MPI(Isend, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Ibsend, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Issend, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Irsend, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Send_init, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Bsend_init, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Ssend_init, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Rsend_init, const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Recv, void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status* status);
PARCHECK_MPI(Irecv, void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Recv_init, void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Sendrecv, const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
             void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm,
             MPI_Status* status);
PARCHECK_MPI(Sendrecv_replace, void* buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source,
             int recvtag, MPI_Comm comm, MPI_Status* status);
PARCHECK_MPI(Probe, int source, int tag, MPI_Comm comm, MPI_Status* status);
PARCHECK_MPI(Iprobe, int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status);
PARCHECK_MPI(Mprobe, int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status);
PARCHECK_MPI(Improbe, int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
             MPI_Status* status);
PARCHECK_MPI(Mrecv, void* buf, int count, MPI_Datatype datatype, MPI_Message* message, MPI_Status* status);
PARCHECK_MPI(Imrecv, void* buf, int count, MPI_Datatype datatype, MPI_Message* message, MPI_Request* request);
PARCHECK_MPI(Get_count, const MPI_Status* status, MPI_Datatype datatype, int* count);
PARCHECK_MPI(Get_elements, const MPI_Status* status, MPI_Datatype datatype, int* count);
PARCHECK_MPI(Get_elements_x, const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count);
PARCHECK_MPI(Buffer_attach, void* buffer, int size);
PARCHECK_MPI(Buffer_detach, void* buffer, int* size);
PARCHECK_MPI(Start, MPI_Request* request);
PARCHECK_MPI(Cancel, MPI_Request* request);
PARCHECK_MPI(Request_free, MPI_Request* request);
PARCHECK_MPI(Startall, int count, MPI_Request* requests);
PARCHECK_MPI(Wait, MPI_Request* request, MPI_Status* status);
PARCHECK_MPI(Waitany, int count, MPI_Request* requests, int* index, MPI_Status* status);
PARCHECK_MPI(Waitall, int count, MPI_Request* requests, MPI_Status* statuses);
PARCHECK_MPI(Waitsome, int incount, MPI_Request* requests, int* outcount, int* indices, MPI_Status* statuses);
PARCHECK_MPI(Testsome, int incount, MPI_Request* requests, int* outcount, int* indices, MPI_Status* statuses);
PARCHECK_MPI(Test, MPI_Request* request, int* flag, MPI_Status* status);
PARCHECK_MPI(Testany, int count, MPI_Request* requests, int* index, int* flag, MPI_Status* status);
PARCHECK_MPI(Testall, int count, MPI_Request* requests, int* flag, MPI_Status* statuses);
PARCHECK_MPI(Test_cancelled, const MPI_Status* status, int* flag);
PARCHECK_MPI(Request_get_status, MPI_Request request, int* flag, MPI_Status* status);
PARCHECK_MPI(Grequest_start, MPI_Grequest_query_function* query, MPI_Grequest_free_function* release,
             MPI_Grequest_cancel_function* cancel, void* state, MPI_Request* request);
PARCHECK_MPI(Grequest_complete, MPI_Request request);
PARCHECK_MPI(Status_set_elements, MPI_Status* status, MPI_Datatype datatype, int count);
PARCHECK_MPI(Status_set_elements_x, MPI_Status* status, MPI_Datatype datatype, MPI_Count count);
PARCHECK_MPI(Status_set_cancelled, MPI_Status* status, int cancelled);

/* Collective communication */
PARCHECK_MPI(Barrier, MPI_Comm comm);
PARCHECK_MPI(Ibarrier, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Bcast, void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm);
PARCHECK_MPI(Ibcast, void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Gather, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
             MPI_Datatype recvtype, int root, MPI_Comm comm);
PARCHECK_MPI(Igather, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
             MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Gatherv, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, int root, MPI_Comm comm);
PARCHECK_MPI(Igatherv, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, int root, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Scatter, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
             MPI_Datatype recvtype, int root, MPI_Comm comm);
PARCHECK_MPI(Iscatter, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Scatterv, const void* sendbuf, const int* sendcounts, const int* sdispls, MPI_Datatype sendtype,
             void* recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm);
PARCHECK_MPI(Iscatterv, const void* sendbuf, const int* sendcounts, const int* sdispls, MPI_Datatype sendtype,
             void* recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Allgather, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Iallgather, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Allgatherv, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Iallgatherv, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Alltoall, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Ialltoall, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Alltoallv, const void* sendbuf, const int* sendcounts, const int* sdispls, MPI_Datatype sendtype,
             void* recvbuf, const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Ialltoallv, const void* sendbuf, const int* sendcounts, const int* sdispls,
             MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Alltoallw, const void* sendbuf, const int* sendcounts, const int* sdispls,
             const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts, const int* rdispls,
             const MPI_Datatype* recvtypes, MPI_Comm comm);
PARCHECK_MPI(Ialltoallw, const void* sendbuf, const int* sendcounts, const int* sdispls,
             const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts, const int* rdispls,
             const MPI_Datatype* recvtypes, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Reduce, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             int root, MPI_Comm comm);
PARCHECK_MPI(Ireduce, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             int root, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Allreduce, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm);
PARCHECK_MPI(Iallreduce, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Scan, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm);
PARCHECK_MPI(Iscan, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Exscan, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm);
PARCHECK_MPI(Iexscan, const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Reduce_scatter_block, const void* sendbuf, void* recvbuf, int recvcount, MPI_Datatype datatype,
             MPI_Op op, MPI_Comm comm);
PARCHECK_MPI(Ireduce_scatter_block, const void* sendbuf, void* recvbuf, int recvcount, MPI_Datatype datatype,
             MPI_Op op, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Reduce_scatter, const void* sendbuf, void* recvbuf, const int* recvcounts, MPI_Datatype datatype,
             MPI_Op op, MPI_Comm comm);
PARCHECK_MPI(Ireduce_scatter, const void* sendbuf, void* recvbuf, const int* recvcounts,
             MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Neighbor_allgather, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Ineighbor_allgather, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Neighbor_allgatherv, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Ineighbor_allgatherv, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm,
             MPI_Request* request);
PARCHECK_MPI(Neighbor_alltoall, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Ineighbor_alltoall, const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
             int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Neighbor_alltoallv, const void* sendbuf, const int* sendcounts, const int* sdispls,
             MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
             MPI_Datatype recvtype, MPI_Comm comm);
PARCHECK_MPI(Ineighbor_alltoallv, const void* sendbuf, const int* sendcounts, const int* sdispls,
             MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Neighbor_alltoallw, const void* sendbuf, const int* sendcounts, const MPI_Aint* sdispls,
             const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts, const MPI_Aint* rdispls,
             const MPI_Datatype* recvtypes, MPI_Comm comm);
PARCHECK_MPI(Ineighbor_alltoallw, const void* sendbuf, const int* sendcounts, const MPI_Aint* sdispls,
             const MPI_Datatype* sendtypes, void* recvbuf, const int* recvcounts, const MPI_Aint* rdispls,
             const MPI_Datatype* recvtypes, MPI_Comm comm, MPI_Request* request);
PARCHECK_MPI(Reduce_local, const void* inbuf, void* inoutbuf, int count, MPI_Datatype datatype, MPI_Op op);
PARCHECK_MPI(Op_create, MPI_User_function* function, int commute, MPI_Op* op);
PARCHECK_MPI(Op_free, MPI_Op* op);
PARCHECK_MPI(Op_commutative, MPI_Op op, int* commute);

/* Datatypes */
PARCHECK_MPI(Type_contiguous, int count, MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_vector, int count, int blocklength, int stride, MPI_Datatype oldtype,
             MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_hvector, int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
             MPI_Datatype* newtype);
PARCHECK_MPI(Type_indexed, int count, const int* blocklengths, const int* displacements, MPI_Datatype oldtype,
             MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_hindexed, int count, const int* blocklengths, const MPI_Aint* displacements,
             MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_indexed_block, int count, int blocklength, const int* displacements,
             MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_hindexed_block, int count, int blocklength, const MPI_Aint* displacements,
             MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_struct, int count, const int* blocklengths, const MPI_Aint* displacements,
             const MPI_Datatype* types, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_subarray, int ndims, const int* sizes, const int* subsizes, const int* starts,
             int order, MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_darray, int size, int rank, int ndims, const int* gsizes, const int* distribs,
             const int* dargs, const int* psizes, int order, MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_resized, MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_f90_real, int precision, int range, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_f90_complex, int precision, int range, MPI_Datatype* newtype);
PARCHECK_MPI(Type_create_f90_integer, int range, MPI_Datatype* newtype);
PARCHECK_MPI(Type_match_size, int typeclass, int size, MPI_Datatype* datatype);
PARCHECK_MPI(Type_dup, MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_commit, MPI_Datatype* datatype);
PARCHECK_MPI(Type_free, MPI_Datatype* datatype);
PARCHECK_MPI(Type_size, MPI_Datatype datatype, int* size);
PARCHECK_MPI(Type_size_x, MPI_Datatype datatype, MPI_Count* size);
PARCHECK_MPI(Type_get_extent, MPI_Datatype datatype, MPI_Aint* lb, MPI_Aint* extent);
PARCHECK_MPI(Type_get_true_extent, MPI_Datatype datatype, MPI_Aint* lb, MPI_Aint* extent);
PARCHECK_MPI(Type_get_extent_x, MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent);
PARCHECK_MPI(Type_get_true_extent_x, MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent);
PARCHECK_MPI(Type_get_envelope, MPI_Datatype datatype, int* integers, int* addresses, int* datatypes,
             int* combiner);
PARCHECK_MPI(Type_get_contents, MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes,
             int* integers, MPI_Aint* addresses, MPI_Datatype* datatypes);
PARCHECK_MPI(Get_address, const void* location, MPI_Aint* address);
PARCHECK_MPI(Pack, const void* inbuf, int incount, MPI_Datatype datatype, void* outbuf, int outsize,
             int* position, MPI_Comm comm);
PARCHECK_MPI(Unpack, const void* inbuf, int insize, int* position, void* outbuf, int outcount,
             MPI_Datatype datatype, MPI_Comm comm);
PARCHECK_MPI(Pack_size, int incount, MPI_Datatype datatype, MPI_Comm comm, int* size);
PARCHECK_MPI(Pack_external, const char* datarep, const void* inbuf, int incount, MPI_Datatype datatype,
             void* outbuf, MPI_Aint outsize, MPI_Aint* position);
PARCHECK_MPI(Unpack_external, const char* datarep, const void* inbuf, MPI_Aint insize, MPI_Aint* position,
             void* outbuf, int outcount, MPI_Datatype datatype);
PARCHECK_MPI(Pack_external_size, const char* datarep, int incount, MPI_Datatype datatype, MPI_Aint* size);
MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint displacement), MPI_Aint_diff(MPI_Aint first, MPI_Aint second);

/* Groups, communicators and attributes */
PARCHECK_MPI(Group_size, MPI_Group group, int* size);
PARCHECK_MPI(Group_rank, MPI_Group group, int* rank);
PARCHECK_MPI(Group_translate_ranks, MPI_Group group1, int n, const int* ranks1, MPI_Group group2,
             int* ranks2);
PARCHECK_MPI(Group_compare, MPI_Group group1, MPI_Group group2, int* result);
PARCHECK_MPI(Group_union, MPI_Group group1, MPI_Group group2, MPI_Group* newgroup);
PARCHECK_MPI(Group_intersection, MPI_Group group1, MPI_Group group2, MPI_Group* newgroup);
PARCHECK_MPI(Group_difference, MPI_Group group1, MPI_Group group2, MPI_Group* newgroup);
PARCHECK_MPI(Group_incl, MPI_Group group, int n, const int* ranks, MPI_Group* newgroup);
PARCHECK_MPI(Group_excl, MPI_Group group, int n, const int* ranks, MPI_Group* newgroup);
PARCHECK_MPI(Group_range_incl, MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup);
PARCHECK_MPI(Group_range_excl, MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup);
PARCHECK_MPI(Group_free, MPI_Group* group);
PARCHECK_MPI(Comm_size, MPI_Comm comm, int* size);
PARCHECK_MPI(Comm_remote_size, MPI_Comm comm, int* size);
PARCHECK_MPI(Comm_rank, MPI_Comm comm, int* rank);
PARCHECK_MPI(Comm_group, MPI_Comm comm, MPI_Group* group);
PARCHECK_MPI(Comm_remote_group, MPI_Comm comm, MPI_Group* group);
PARCHECK_MPI(Comm_compare, MPI_Comm comm1, MPI_Comm comm2, int* result);
PARCHECK_MPI(Comm_dup, MPI_Comm comm, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_dup_with_info, MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_idup, MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* request);
PARCHECK_MPI(Comm_create, MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_create_group, MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_split, MPI_Comm comm, int color, int key, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_split_type, MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_free, MPI_Comm* comm);
PARCHECK_MPI(Comm_disconnect, MPI_Comm* comm);
PARCHECK_MPI(Comm_test_inter, MPI_Comm comm, int* flag);
PARCHECK_MPI(Intercomm_create, MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader,
             int tag, MPI_Comm* newcomm);
PARCHECK_MPI(Intercomm_merge, MPI_Comm comm, int high, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_create_keyval, MPI_Comm_copy_attr_function* copy, MPI_Comm_delete_attr_function* release,
             int* keyval, void* state);
PARCHECK_MPI(Comm_free_keyval, int* keyval);
PARCHECK_MPI(Comm_set_attr, MPI_Comm comm, int keyval, void* value);
PARCHECK_MPI(Comm_get_attr, MPI_Comm comm, int keyval, void* value, int* flag);
PARCHECK_MPI(Comm_delete_attr, MPI_Comm comm, int keyval);
PARCHECK_MPI(Comm_set_name, MPI_Comm comm, const char* name);
PARCHECK_MPI(Comm_get_name, MPI_Comm comm, char* name, int* resultlen);
PARCHECK_MPI(Type_create_keyval, MPI_Type_copy_attr_function* copy, MPI_Type_delete_attr_function* release,
             int* keyval, void* state);
PARCHECK_MPI(Type_free_keyval, int* keyval);
PARCHECK_MPI(Type_set_attr, MPI_Datatype datatype, int keyval, void* value);
PARCHECK_MPI(Type_get_attr, MPI_Datatype datatype, int keyval, void* value, int* flag);
PARCHECK_MPI(Type_delete_attr, MPI_Datatype datatype, int keyval);
PARCHECK_MPI(Type_set_name, MPI_Datatype datatype, const char* name);
PARCHECK_MPI(Type_get_name, MPI_Datatype datatype, char* name, int* resultlen);
PARCHECK_MPI(Win_create_keyval, MPI_Win_copy_attr_function* copy, MPI_Win_delete_attr_function* release,
             int* keyval, void* state);
PARCHECK_MPI(Win_free_keyval, int* keyval);
PARCHECK_MPI(Win_set_attr, MPI_Win win, int keyval, void* value);
PARCHECK_MPI(Win_get_attr, MPI_Win win, int keyval, void* value, int* flag);
PARCHECK_MPI(Win_delete_attr, MPI_Win win, int keyval);
PARCHECK_MPI(Win_set_name, MPI_Win win, const char* name);
PARCHECK_MPI(Win_get_name, MPI_Win win, char* name, int* resultlen);

/* Topologies */
PARCHECK_MPI(Cart_create, MPI_Comm comm, int ndims, const int* dims, const int* periods, int reorder,
             MPI_Comm* newcomm);
PARCHECK_MPI(Dims_create, int nnodes, int ndims, int* dims);
PARCHECK_MPI(Cartdim_get, MPI_Comm comm, int* ndims);
PARCHECK_MPI(Cart_get, MPI_Comm comm, int maxdims, int* dims, int* periods, int* coords);
PARCHECK_MPI(Cart_rank, MPI_Comm comm, const int* coords, int* rank);
PARCHECK_MPI(Cart_coords, MPI_Comm comm, int rank, int maxdims, int* coords);
PARCHECK_MPI(Cart_shift, MPI_Comm comm, int direction, int disp, int* source, int* dest);
PARCHECK_MPI(Cart_sub, MPI_Comm comm, const int* remain_dims, MPI_Comm* newcomm);
PARCHECK_MPI(Cart_map, MPI_Comm comm, int ndims, const int* dims, const int* periods, int* newrank);
PARCHECK_MPI(Graph_create, MPI_Comm comm, int nnodes, const int* index, const int* edges, int reorder,
             MPI_Comm* newcomm);
PARCHECK_MPI(Graphdims_get, MPI_Comm comm, int* nnodes, int* nedges);
PARCHECK_MPI(Graph_get, MPI_Comm comm, int maxindex, int maxedges, int* index, int* edges);
PARCHECK_MPI(Graph_neighbors_count, MPI_Comm comm, int rank, int* nneighbors);
PARCHECK_MPI(Graph_neighbors, MPI_Comm comm, int rank, int maxneighbors, int* neighbors);
PARCHECK_MPI(Graph_map, MPI_Comm comm, int nnodes, const int* index, const int* edges, int* newrank);
PARCHECK_MPI(Dist_graph_create, MPI_Comm comm, int n, const int* sources, const int* degrees,
             const int* destinations, const int* weights, MPI_Info info, int reorder, MPI_Comm* newcomm);
PARCHECK_MPI(Dist_graph_create_adjacent, MPI_Comm comm, int indegree, const int* sources,
             const int* sourceweights, int outdegree, const int* destinations, const int* destweights,
             MPI_Info info, int reorder, MPI_Comm* newcomm);
PARCHECK_MPI(Dist_graph_neighbors_count, MPI_Comm comm, int* indegree, int* outdegree, int* weighted);
PARCHECK_MPI(Dist_graph_neighbors, MPI_Comm comm, int maxindegree, int* sources, int* sourceweights,
             int maxoutdegree, int* destinations, int* destweights);
PARCHECK_MPI(Topo_test, MPI_Comm comm, int* kind);

/* Info objects and dynamic processes */
PARCHECK_MPI(Info_create, MPI_Info* info);
PARCHECK_MPI(Info_free, MPI_Info* info);
PARCHECK_MPI(Info_set, MPI_Info info, const char* key, const char* value);
PARCHECK_MPI(Info_delete, MPI_Info info, const char* key);
PARCHECK_MPI(Info_get, MPI_Info info, const char* key, int valuelen, char* value, int* flag);
PARCHECK_MPI(Info_get_valuelen, MPI_Info info, const char* key, int* valuelen, int* flag);
PARCHECK_MPI(Info_get_nkeys, MPI_Info info, int* nkeys);
PARCHECK_MPI(Info_get_nthkey, MPI_Info info, int n, char* key);
PARCHECK_MPI(Info_dup, MPI_Info info, MPI_Info* newinfo);
PARCHECK_MPI(Comm_spawn, const char* command, char** argv, int maxprocs, MPI_Info info, int root,
             MPI_Comm comm, MPI_Comm* newcomm, int* errcodes);
PARCHECK_MPI(Comm_spawn_multiple, int count, char** commands, char*** argvs, const int* maxprocs,
             const MPI_Info* infos, int root, MPI_Comm comm, MPI_Comm* newcomm, int* errcodes);
PARCHECK_MPI(Comm_get_parent, MPI_Comm* parent);
PARCHECK_MPI(Comm_accept, const char* port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_connect, const char* port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* newcomm);
PARCHECK_MPI(Comm_join, int fd, MPI_Comm* newcomm);
PARCHECK_MPI(Open_port, MPI_Info info, char* port);
PARCHECK_MPI(Close_port, const char* port);
PARCHECK_MPI(Publish_name, const char* service, MPI_Info info, const char* port);
PARCHECK_MPI(Unpublish_name, const char* service, MPI_Info info, const char* port);
PARCHECK_MPI(Lookup_name, const char* service, MPI_Info info, char* port);

/* One-sided communication */
PARCHECK_MPI(Win_create, void* base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
             MPI_Win* win);
PARCHECK_MPI(Win_allocate, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* baseptr,
             MPI_Win* win);
PARCHECK_MPI(Win_allocate_shared, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* baseptr,
             MPI_Win* win);
PARCHECK_MPI(Win_create_dynamic, MPI_Info info, MPI_Comm comm, MPI_Win* win);
PARCHECK_MPI(Win_shared_query, MPI_Win win, int rank, MPI_Aint* size, int* disp_unit, void* baseptr);
PARCHECK_MPI(Win_attach, MPI_Win win, void* base, MPI_Aint size);
PARCHECK_MPI(Win_detach, MPI_Win win, const void* base);
PARCHECK_MPI(Win_free, MPI_Win* win);
PARCHECK_MPI(Win_get_group, MPI_Win win, MPI_Group* group);
PARCHECK_MPI(Put, const void* origin, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win);
PARCHECK_MPI(Rput, const void* origin, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
             MPI_Request* request);
PARCHECK_MPI(Get, void* origin, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win);
PARCHECK_MPI(Rget, void* origin, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
             MPI_Request* request);
PARCHECK_MPI(Accumulate, const void* origin, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win);
PARCHECK_MPI(Raccumulate, const void* origin, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
             MPI_Request* request);
PARCHECK_MPI(Get_accumulate, const void* origin, int origin_count, MPI_Datatype origin_datatype, void* result,
             int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
             int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win);
PARCHECK_MPI(Rget_accumulate, const void* origin, int origin_count, MPI_Datatype origin_datatype,
             void* result, int result_count, MPI_Datatype result_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
             MPI_Request* request);
PARCHECK_MPI(Fetch_and_op, const void* origin, void* result, MPI_Datatype datatype, int target_rank,
             MPI_Aint target_disp, MPI_Op op, MPI_Win win);
PARCHECK_MPI(Compare_and_swap, const void* origin, const void* compare, void* result, MPI_Datatype datatype,
             int target_rank, MPI_Aint target_disp, MPI_Win win);
PARCHECK_MPI(Win_fence, int assertion, MPI_Win win);
PARCHECK_MPI(Win_lock_all, int assertion, MPI_Win win);
PARCHECK_MPI(Win_start, MPI_Group group, int assertion, MPI_Win win);
PARCHECK_MPI(Win_post, MPI_Group group, int assertion, MPI_Win win);
PARCHECK_MPI(Win_complete, MPI_Win win);
PARCHECK_MPI(Win_wait, MPI_Win win);
PARCHECK_MPI(Win_unlock_all, MPI_Win win);
PARCHECK_MPI(Win_flush_all, MPI_Win win);
PARCHECK_MPI(Win_flush_local_all, MPI_Win win);
PARCHECK_MPI(Win_sync, MPI_Win win);
PARCHECK_MPI(Win_test, MPI_Win win, int* flag);
PARCHECK_MPI(Win_lock, int lock_type, int rank, int assertion, MPI_Win win);
PARCHECK_MPI(Win_unlock, int rank, MPI_Win win);
PARCHECK_MPI(Win_flush, int rank, MPI_Win win);
PARCHECK_MPI(Win_flush_local, int rank, MPI_Win win);

/* Files */
PARCHECK_MPI(File_open, MPI_Comm comm, const char* filename, int amode, MPI_Info info, MPI_File* fh);
PARCHECK_MPI(File_close, MPI_File* fh);
PARCHECK_MPI(File_delete, const char* filename, MPI_Info info);
PARCHECK_MPI(File_set_size, MPI_File fh, MPI_Offset size);
PARCHECK_MPI(File_preallocate, MPI_File fh, MPI_Offset size);
PARCHECK_MPI(File_get_size, MPI_File fh, MPI_Offset* offset);
PARCHECK_MPI(File_get_position, MPI_File fh, MPI_Offset* offset);
PARCHECK_MPI(File_get_position_shared, MPI_File fh, MPI_Offset* offset);
PARCHECK_MPI(File_get_group, MPI_File fh, MPI_Group* group);
PARCHECK_MPI(File_get_amode, MPI_File fh, int* amode);
PARCHECK_MPI(File_set_view, MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,
             const char* datarep, MPI_Info info);
PARCHECK_MPI(File_get_view, MPI_File fh, MPI_Offset* disp, MPI_Datatype* etype, MPI_Datatype* filetype,
             char* datarep);
PARCHECK_MPI(File_seek, MPI_File fh, MPI_Offset offset, int whence);
PARCHECK_MPI(File_seek_shared, MPI_File fh, MPI_Offset offset, int whence);
PARCHECK_MPI(File_get_byte_offset, MPI_File fh, MPI_Offset offset, MPI_Offset* disp);
PARCHECK_MPI(File_get_type_extent, MPI_File fh, MPI_Datatype datatype, MPI_Aint* extent);
PARCHECK_MPI(File_set_atomicity, MPI_File fh, int atomic);
PARCHECK_MPI(File_get_atomicity, MPI_File fh, int* flag);
PARCHECK_MPI(File_sync, MPI_File fh);
PARCHECK_MPI(Register_datarep, const char* datarep, MPI_Datarep_conversion_function* reader,
             MPI_Datarep_conversion_function* writer, MPI_Datarep_extent_function* extent, void* state);
PARCHECK_MPI(File_read, MPI_File fh, void* buf, int count, MPI_Datatype datatype, MPI_Status* status);
PARCHECK_MPI(File_read_all, MPI_File fh, void* buf, int count, MPI_Datatype datatype, MPI_Status* status);
PARCHECK_MPI(File_read_shared, MPI_File fh, void* buf, int count, MPI_Datatype datatype, MPI_Status* status);
PARCHECK_MPI(File_read_ordered, MPI_File fh, void* buf, int count, MPI_Datatype datatype, MPI_Status* status);
PARCHECK_MPI(File_read_at, MPI_File fh, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
             MPI_Status* status);
PARCHECK_MPI(File_read_at_all, MPI_File fh, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
             MPI_Status* status);
PARCHECK_MPI(File_iread, MPI_File fh, void* buf, int count, MPI_Datatype datatype, MPI_Request* request);
PARCHECK_MPI(File_iread_all, MPI_File fh, void* buf, int count, MPI_Datatype datatype, MPI_Request* request);
PARCHECK_MPI(File_iread_shared, MPI_File fh, void* buf, int count, MPI_Datatype datatype,
             MPI_Request* request);
PARCHECK_MPI(File_iread_at, MPI_File fh, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
             MPI_Request* request);
PARCHECK_MPI(File_iread_at_all, MPI_File fh, MPI_Offset offset, void* buf, int count, MPI_Datatype datatype,
             MPI_Request* request);
PARCHECK_MPI(File_read_all_begin, MPI_File fh, void* buf, int count, MPI_Datatype datatype);
PARCHECK_MPI(File_read_ordered_begin, MPI_File fh, void* buf, int count, MPI_Datatype datatype);
PARCHECK_MPI(File_read_at_all_begin, MPI_File fh, MPI_Offset offset, void* buf, int count,
             MPI_Datatype datatype);
PARCHECK_MPI(File_read_all_end, MPI_File fh, void* buf, MPI_Status* status);
PARCHECK_MPI(File_read_ordered_end, MPI_File fh, void* buf, MPI_Status* status);
PARCHECK_MPI(File_read_at_all_end, MPI_File fh, void* buf, MPI_Status* status);
PARCHECK_MPI(File_write, MPI_File fh, const void* buf, int count, MPI_Datatype datatype, MPI_Status* status);
PARCHECK_MPI(File_write_all, MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
             MPI_Status* status);
PARCHECK_MPI(File_write_shared, MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
             MPI_Status* status);
PARCHECK_MPI(File_write_ordered, MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
             MPI_Status* status);
PARCHECK_MPI(File_write_at, MPI_File fh, MPI_Offset offset, const void* buf, int count, MPI_Datatype datatype,
             MPI_Status* status);
PARCHECK_MPI(File_write_at_all, MPI_File fh, MPI_Offset offset, const void* buf, int count,
             MPI_Datatype datatype, MPI_Status* status);
PARCHECK_MPI(File_iwrite, MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
             MPI_Request* request);
PARCHECK_MPI(File_iwrite_all, MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
             MPI_Request* request);
PARCHECK_MPI(File_iwrite_shared, MPI_File fh, const void* buf, int count, MPI_Datatype datatype,
             MPI_Request* request);
PARCHECK_MPI(File_iwrite_at, MPI_File fh, MPI_Offset offset, const void* buf, int count,
             MPI_Datatype datatype, MPI_Request* request);
PARCHECK_MPI(File_iwrite_at_all, MPI_File fh, MPI_Offset offset, const void* buf, int count,
             MPI_Datatype datatype, MPI_Request* request);
PARCHECK_MPI(File_write_all_begin, MPI_File fh, const void* buf, int count, MPI_Datatype datatype);
PARCHECK_MPI(File_write_ordered_begin, MPI_File fh, const void* buf, int count, MPI_Datatype datatype);
PARCHECK_MPI(File_write_at_all_begin, MPI_File fh, MPI_Offset offset, const void* buf, int count,
             MPI_Datatype datatype);
PARCHECK_MPI(File_write_all_end, MPI_File fh, const void* buf, MPI_Status* status);
PARCHECK_MPI(File_write_ordered_end, MPI_File fh, const void* buf, MPI_Status* status);
PARCHECK_MPI(File_write_at_all_end, MPI_File fh, const void* buf, MPI_Status* status);

/* Handles in Fortran */
MPI_Fint MPI_Comm_c2f(MPI_Comm handle);
MPI_Comm MPI_Comm_f2c(MPI_Fint handle);
MPI_Fint MPI_Group_c2f(MPI_Group handle);
MPI_Group MPI_Group_f2c(MPI_Fint handle);
MPI_Fint MPI_Request_c2f(MPI_Request handle);
MPI_Request MPI_Request_f2c(MPI_Fint handle);
MPI_Fint MPI_Message_c2f(MPI_Message handle);
MPI_Message MPI_Message_f2c(MPI_Fint handle);
MPI_Fint MPI_Info_c2f(MPI_Info handle);
MPI_Info MPI_Info_f2c(MPI_Fint handle);
MPI_Fint MPI_Win_c2f(MPI_Win handle);
MPI_Win MPI_Win_f2c(MPI_Fint handle);
MPI_Fint MPI_File_c2f(MPI_File handle);
MPI_File MPI_File_f2c(MPI_Fint handle);
MPI_Fint MPI_Errhandler_c2f(MPI_Errhandler handle);
MPI_Errhandler MPI_Errhandler_f2c(MPI_Fint handle);
MPI_Fint MPI_Op_c2f(MPI_Op handle);
MPI_Op MPI_Op_f2c(MPI_Fint handle);
MPI_Fint MPI_Type_c2f(MPI_Datatype handle);
MPI_Datatype MPI_Type_f2c(MPI_Fint handle);
PARCHECK_MPI(Status_c2f, const MPI_Status* status, MPI_Fint* fortran);
PARCHECK_MPI(Status_f2c, const MPI_Fint* fortran, MPI_Status* status);

/* Deprecated or removed, and still in use */
typedef MPI_Comm_errhandler_function MPI_Handler_function;
PARCHECK_MPI(Keyval_create, MPI_Copy_function* copy, MPI_Delete_function* release, int* keyval, void* state);
PARCHECK_MPI(Keyval_free, int* keyval);
PARCHECK_MPI(Attr_put, MPI_Comm comm, int keyval, void* value);
PARCHECK_MPI(Attr_get, MPI_Comm comm, int keyval, void* value, int* flag);
PARCHECK_MPI(Attr_delete, MPI_Comm comm, int keyval);
PARCHECK_MPI(Address, const void* location, MPI_Aint* address);
PARCHECK_MPI(Type_hvector, int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
             MPI_Datatype* newtype);
PARCHECK_MPI(Type_hindexed, int count, const int* blocklengths, const MPI_Aint* displacements,
             MPI_Datatype oldtype, MPI_Datatype* newtype);
PARCHECK_MPI(Type_struct, int count, const int* blocklengths, const MPI_Aint* displacements,
             const MPI_Datatype* types, MPI_Datatype* newtype);
PARCHECK_MPI(Type_extent, MPI_Datatype datatype, MPI_Aint* bytes);
PARCHECK_MPI(Type_lb, MPI_Datatype datatype, MPI_Aint* bytes);
PARCHECK_MPI(Type_ub, MPI_Datatype datatype, MPI_Aint* bytes);
PARCHECK_MPI(Errhandler_create, MPI_Handler_function* function, MPI_Errhandler* errhandler);
PARCHECK_MPI(Errhandler_set, MPI_Comm comm, MPI_Errhandler errhandler);
PARCHECK_MPI(Errhandler_get, MPI_Comm comm, MPI_Errhandler* errhandler);

#undef PARCHECK_MPI

#ifdef __cplusplus
}
#endif

#endif
