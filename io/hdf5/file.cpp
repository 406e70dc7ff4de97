// Opening, structuring and closing parallel HDF5 files.
#include "io/hdf5/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "decomposition/communicator.hpp"
#include "io/shared_files.hpp"
#include "seston/error.hpp"
#include "seston/version.hpp"

namespace seston::hdf5 {
namespace {

constexpr std::uint64_t metadata_allowance = 1 << 16;

/// Small frames share a chunk, as HDF5 takes longer to locate a chunk the more there are.
constexpr hsize_t shared_chunk_bytes = 1 << 21;
constexpr hsize_t shared_chunk_frames = 1 << 12;
constexpr hsize_t largest_chunk_bytes = 1 << 30;

/// Open MPI would give each file a shared file pointer, which nothing here uses. That takes lock
/// files, or a semaphore for all files of one name on the host. A kill can leave the semaphore
/// locked, and every later run would then hang. Open MPI reads these at its first MPI_File_open.
void forgo_shared_file_pointers() {
  setenv("OMPI_MCA_sharedfp", "sm", 0);
  setenv("OMPI_MCA_sharedfp_sm_priority", "-1", 0);
}

/// ROMIO takes all up to a colon for the name of a file system, and a long path overruns a buffer
/// in Open MPI 4 and 5.
bool mpi_can_open(const FilePath& path) {
  const std::string text = path.actual().string();
  return text.size() <= 238 && text.find(':') == std::string::npos;
}

/// Lustre takes the site's striping hints only for a file that MPI creates.
void create_through_mpi(const FilePath& path) {
  MPI_File file = MPI_FILE_NULL;
  if (mpi_can_open(path) &&
      MPI_File_open(MPI_COMM_SELF, path.actual().c_str(), MPI_MODE_CREATE | MPI_MODE_RDWR,
                    MPI_INFO_NULL, &file) == MPI_SUCCESS) {
    MPI_File_close(&file);
  }
}

/// The system names the cause of a failure, where MPI would not.
std::unique_ptr<PlainFile> open_plain(const FilePath& path, File::Mode mode,
                                      const Communicator& ranks) {
  forgo_shared_file_pointers();
  if (mode == File::Mode::create) {
    ranks.on_first_rank([&] {
      create_through_mpi(path);
      PlainFile(path, PlainFile::Mode::update).reserve(0, metadata_allowance);
    });
  }
  require_shared(path, ranks);
  std::unique_ptr<PlainFile> plain;
  ranks.collectively([&] {
    plain = std::make_unique<PlainFile>(
        path, mode == File::Mode::read ? PlainFile::Mode::read : PlainFile::Mode::update);
  });
  return plain;
}

Handle space_of(const Shape& shape) {
  return Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

hsize_t divide_up(hsize_t a, hsize_t b) { return (a + b - 1) / b; }

Shape chunk_for(const Shape& frame, hsize_t element_bytes, hsize_t planned_frames) {
  const hsize_t max_frames = std::min(std::bit_ceil(planned_frames), shared_chunk_frames);
  Shape chunk = stacked(
      std::clamp<hsize_t>(shared_chunk_bytes / (volume(frame) * element_bytes), 1, max_frames),
      frame);
  for (std::size_t axis = 1; axis < chunk.size(); ++axis) {
    const hsize_t layer_bytes = volume(chunk, axis + 1) * element_bytes;
    const hsize_t most = std::max<hsize_t>(largest_chunk_bytes / layer_bytes, 1);
    chunk[axis] = divide_up(chunk[axis], divide_up(chunk[axis], most));
  }
  return chunk;
}

}  // namespace

File::File(const FilePath& path, Mode mode, const Communicator& ranks)
    : path_(path),
      ranks_(ranks),
      plain_(open_plain(path, mode, ranks)),
      handle_(open_with_hdf5(mode)),
      make_groups_(H5Pcreate(H5P_LINK_CREATE)) {
  check(H5Pset_create_intermediate_group(make_groups_, 1));
  if (mode == Mode::create) reserve(0);
}

std::filesystem::path File::mpi_path() const {
  return mpi_can_open(path_) && plain_->is_at(path_) ? path_.actual() : plain_->link();
}

Handle File::open_with_hdf5(Mode mode) const {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  if (ranks_.size() == 1 && needs_single_writer(path_.folder())) {
    // On NFS, MPI locks the file for each write, and so waits for every reader that has it open.
    check(H5Pset_fapl_sec2(access));
    check(H5Pset_file_locking(access, false, true));
    check(H5Pset_cache(access, 0, 0, 0, 0));  // or each flush would rewrite whole chunks
  } else {
    check(H5Pset_fapl_mpio(access, ranks_.handle(), MPI_INFO_NULL));
    check(H5Pset_all_coll_metadata_ops(access, mode == Mode::read));
    check(H5Pset_coll_metadata_write(access, true));
  }
  // The 1.8 format has checksums on its metadata, and no mark that a killed writer leaves set.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  check(H5Pset_obj_track_times(creation, false));

  const unsigned flags = mode == Mode::read ? H5F_ACC_RDONLY : H5F_ACC_RDWR;
  const hid_t file = mode == Mode::create
                         ? H5Fcreate(mpi_path().c_str(), H5F_ACC_TRUNC, creation, access)
                         : H5Fopen(mpi_path().c_str(), flags, access);
  if (file < 0) fail("HDF5 cannot open " + (mode == Mode::read ? "it" : path_.string()));
  return Handle(file);
}

bool File::has(const std::string& name) const {
  // A missing group on the way is an error to HDF5.
  return name == "/" || H5Lexists(handle_, name.c_str(), H5P_DEFAULT) > 0;
}

std::vector<std::string> File::dataset_names() const {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Lvisit(handle_, H5_INDEX_NAME, H5_ITER_INC, collect, &names));
  std::erase_if(names, [&](const std::string& name) {
    return H5Iget_type(Handle(H5Oopen(handle_, name.c_str(), H5P_DEFAULT))) != H5I_DATASET;
  });
  return names;
}

Dataset File::create(const std::string& name, hid_t type, hid_t space, hid_t creation) {
  check(H5Pset_obj_track_times(creation, false));
  check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  check(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
  const Handle made(
      H5Dcreate2(handle_, name.c_str(), type, space, make_groups_, creation, H5P_DEFAULT));
  return open(name);
}

Dataset File::create_array(const std::string& name, hid_t type, const Shape& shape) {
  reserve(volume(shape) * H5Tget_size(type));
  return create(name, type, space_of(shape), Handle(H5Pcreate(H5P_DATASET_CREATE)));
}

void File::create_series(const std::string& name, hid_t type, const Shape& frame,
                         hsize_t planned_frames) {
  reserve(0);
  const Shape shape = stacked(0, frame);
  const Shape limit = stacked(H5S_UNLIMITED, frame);
  const int axes = static_cast<int>(shape.size());
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_chunk(creation, axes, chunk_for(frame, H5Tget_size(type), planned_frames).data()));
  create(name, type, Handle(H5Screate_simple(axes, shape.data(), limit.data())), creation);
}

Dataset File::enlarge_chunks(const std::string& name, hsize_t planned_frames) {
  Dataset old = open(name);
  const hsize_t frames = old.shape()[0];
  const Shape frame(old.shape().begin() + 1, old.shape().end());
  const Shape chunk = chunk_for(frame, H5Tget_size(old.type()), planned_frames);
  if (old.chunk_shape()[0] >= chunk[0]) return old;

  const Slab on_one_rank = rows(0, ranks_.rank() == 0 ? frames : 0);
  std::vector<std::byte> values(on_one_rank.size[0] * old.item_bytes(1));
  old.read(on_one_rank, values.data());
  unlink(name);
  create_series(name, old.type(), frame, planned_frames);
  reserve((frames + chunk[0]) * old.item_bytes(1));
  Dataset enlarged = open(name);
  enlarged.resize(frames);
  enlarged.write(on_one_rank, values.data());
  return old;
}

Dataset File::open(const std::string& name) const {
  return {Handle(H5Dopen2(handle_, name.c_str(), H5P_DEFAULT)), ranks_,
          fmt::format("{} in {}", name, path_.string())};
}

void File::link(const std::string& target, const std::string& name) {
  check(H5Lcreate_hard(handle_, target.c_str(), handle_, name.c_str(), make_groups_, H5P_DEFAULT));
}

void File::unlink(const std::string& name) { check(H5Ldelete(handle_, name.c_str(), H5P_DEFAULT)); }

void File::write_text(const std::string& name, std::string_view text) {
  create_array(name, string_type(text.size(), H5T_CSET_UTF8), {})
      .write_whole(std::string(text).c_str());
}

void File::write_texts(const std::string& name, const std::vector<std::string>& texts) {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  std::string padded;
  for (const std::string& text : texts) padded += text + std::string(width - text.size(), '\0');
  create_array(name, string_type(width, H5T_CSET_UTF8), {texts.size()}).write_whole(padded.data());
}

std::string File::read_text(const std::string& name) const {
  const Dataset dataset = open(name);
  std::string text(dataset.item_bytes(0), '\0');
  dataset.read({}, text.data());
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

void File::set_string(const std::string& object, const std::string& name, std::string_view value) {
  set_attribute(object, name, string_type(value.size(), H5T_CSET_ASCII), {},
                std::string(value).c_str());
}

void File::set_attribute(const std::string& object, const std::string& name, hid_t type,
                         const Shape& shape, const void* data) {
  const Handle owner(
      has(object) ? H5Oopen(handle_, object.c_str(), H5P_DEFAULT)
                  : H5Gcreate2(handle_, object.c_str(), make_groups_, H5P_DEFAULT, H5P_DEFAULT));
  const Handle attribute(
      check(H5Aexists(owner, name.c_str())) > 0
          ? H5Aopen(owner, name.c_str(), H5P_DEFAULT)
          : H5Acreate2(owner, name.c_str(), type, space_of(shape), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, data));
}

void File::read_scalar(const std::string& name, hid_t type, void* value) const {
  const Handle attribute(H5Aopen(handle_, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw RunError(fmt::format("the attribute {} is not one number", name));
  }
  check(H5Aread(attribute, type, value));
}

void File::reserve(std::uint64_t bytes) {
  // HDF5 allocates at the end, and gives back what it has not used when it flushes.
  ranks_.on_first_rank([&] { plain_->reserve(plain_->size(), bytes + metadata_allowance); });
}

void File::start_sync() { plain_->start_sync(); }

void File::sync_after(herr_t flushed) {
  ranks_.collectively([&] {
    plain_->sync();
    if (flushed < 0) fail("cannot write " + path_.string());
  });
}

void File::sync() { sync_after(H5Fflush(handle_, H5F_SCOPE_LOCAL)); }

void File::close() { sync_after(H5Fclose(handle_.release())); }

void record_origin(File& file, std::string_view case_text) {
  file.set_string("/", "seston_version", version());
  file.write_text("case", case_text);
}

}  // namespace seston::hdf5
