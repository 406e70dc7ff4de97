// What a checkpoint says beside its arrays. docs/checkpoint.md has the format.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "io/checkpoint/archive.hpp"
#include "seston/snapshot.hpp"
#include "src/config/resolve.hpp"

namespace seston {

/// Checkpoints record this, and it is raised whenever a correction changes results.
inline constexpr int physics_version = 2;

/// The clock's lists of numbers, with their names in a checkpoint. An empty one is not stored.
inline constexpr std::array carried_sums{
    std::pair{"walls/loads", &Clock::wall_loads},
    std::pair{"bodies/virial", &Clock::rigid_virial},
    std::pair{"bodies/held_motion", &Clock::held_bodies},
    std::pair{"anchors/loads", &Clock::anchor_loads},
    std::pair{"fluid/friction_impulse", &Clock::friction_impulse},
    std::pair{"fluid/staggered_momentum", &Clock::staggered_momentum},
    std::pair{"fluid/compression", &Clock::compression}};

/// Where a run comes from. It stays the same from checkpoint to checkpoint.
struct RunRecord {
  Case given;
  ResolvedCase resolved;
  std::map<std::string, std::uint64_t> file_checksums;  ///< By the key that names the file.
  std::uint64_t parent = 0;  ///< For a later stage, the fingerprint of the checkpoint before it.
};

/// Adds all of a checkpoint but the fluid and the particles. Collective.
void write_header(ArchiveWriter& archive, const RunRecord& record, const Clock& clock,
                  const LeesEdwardsOffset& offset, const Units& units);

/// `path` itself or, if that is a run's folder, the checkpoint in it. Collective.
FilePath checkpoint_at(const FilePath& path, const Communicator& ranks);

/// A checkpoint that is open, and whose header is verified.
struct Checkpoint {
  /// `path` may also be a run's folder. Collective; throws InputError, such as DamagedCheckpoint.
  Checkpoint(const FilePath& path, const Communicator& ranks);

  ArchiveReader archive;
  RunRecord record;
  Clock clock;
  LeesEdwardsOffset offset;
  Units units;
  std::string last_row;  ///< Of observables.csv, with its header, if there was one.
};

/// The checksums of those of a case's data and geometry files that exist. Collective.
std::map<std::string, std::uint64_t> file_checksums(const Case& settings,
                                                    const Communicator& ranks);

/// Throws InputError if a file that `given` names exists, and is not the one that the checkpoint's
/// run began with. The message ends with `remedy`. Collective.
void require_same_files(const Case& given, const Checkpoint& checkpoint, std::string_view remedy);

}  // namespace seston
