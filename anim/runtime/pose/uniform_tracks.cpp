#include "pose/uniform_tracks.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sinew/maths.h"

namespace sinew {
namespace {

constexpr int rotation_key_rows = sizeof(RotationKeys) / sizeof(Row);

/// One stream's rows for every frame.
struct Column {
    Stream* stream;
    int height;
    std::vector<Row> rows;

    [[nodiscard]] const Row* frame(int index) const { return rows.data() + static_cast<std::size_t>(index) * height; }

    void append(const Row* first) { rows.insert(rows.end(), first, first + height); }

    [[nodiscard]] bool is_constant() const {
        // Each frame equals the one before it.
        return std::equal(rows.begin() + height, rows.end(), rows.begin(), [](const Row& a, const Row& b) {
            return std::equal(std::begin(a.lane), std::end(a.lane), std::begin(b.lane), [](float x, float y) {
                return std::bit_cast<std::uint32_t>(x) == std::bit_cast<std::uint32_t>(y);
            });
        });
    }
};

std::array<Row, rotation_key_rows> quantise_rotations(const Row* group) {
    RotationKeys keys{};
    for (int part = 0; part < 4; ++part) {
        for (int lane = 0; lane < lanes; ++lane) {
            const float value = group[rotation_row + part].lane[lane] * rotation_key_scale;
            keys.values[RotationKeys::index(part, lane)] = static_cast<std::int16_t>(std::lrint(value));
        }
    }
    return std::bit_cast<std::array<Row, rotation_key_rows>>(keys);
}

std::array<Row, 4> scale_rotations(const Row* group) {
    std::array rows{group[0], group[1], group[2], group[3]};
    for (Row& row : rows) {
        for (float& value : row.lane) value *= rotation_key_scale * rotation_key_scale;
    }
    return rows;
}

/// Takes the next frame, with each rotation of unit length and on the same side as the last.
void follow(std::vector<Transform>& pose, std::span<const Transform> next) {
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
        const glm::quat rotation = glm::normalize(next[joint].rotation);
        const bool flipped = glm::dot(rotation, pose[joint].rotation) < 0.0f;
        pose[joint] = {next[joint].translation, flipped ? -rotation : rotation, next[joint].scale};
    }
}

std::vector<Column> split_into_columns(const RawClip& clip, UniformTracks& tracks) {
    const PoseShape shape{clip.joint_count, clip.channel_count};
    std::vector<Column> columns;
    for (GroupStreams& group : tracks.groups) {
        columns.push_back({&group.rotation, tracks.has_float_rotations ? 4 : rotation_key_rows});
        columns.push_back({&group.translation, 3});
        columns.push_back({&group.scale, 3});
    }
    columns.push_back({&tracks.channels, shape.rows() - shape.first_channel_row()});

    std::vector<Transform> joints(clip.joint_count);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        follow(joints, clip.pose(frame));
        const std::vector<Row> pose = make_pose(joints, clip.channels(frame));
        const Row* group = pose.data();
        for (std::size_t column = 0; column + 1 < columns.size(); column += 3, group += rows_per_group) {
            columns[column].append(tracks.has_float_rotations ? scale_rotations(group).data()
                                                              : quantise_rotations(group).data());
            columns[column + 1].append(group + translation_row);
            columns[column + 2].append(group + scale_row);
        }
        columns.back().append(group);
        for (int joint = tracks.scaled_groups * lanes; joint < clip.joint_count; ++joint) {
            if (joints[joint].scale != glm::vec3(1.0f)) tracks.scaled_groups = joint / lanes + 1;
        }
    }
    return columns;
}

}  // namespace

UniformTracks make_uniform_tracks(const RawClip& clip, bool has_float_rotations) {
    UniformTracks tracks{
        .frame_count = clip.frame_count, .duration = clip.duration, .has_float_rotations = has_float_rotations};
    tracks.groups.resize(PoseShape{clip.joint_count}.groups());
    std::vector<Column> columns = split_into_columns(clip, tracks);
    const auto moving =
        std::stable_partition(columns.begin(), columns.end(), [](const Column& each) { return each.is_constant(); });

    const auto append = [&tracks](const Column& column, int frame) {
        tracks.rows.insert(tracks.rows.end(), column.frame(frame), column.frame(frame + 1));
    };
    int frame_rows = 0;
    for (auto column = moving; column != columns.end(); ++column) frame_rows += column->height;
    for (auto column = columns.begin(); column != columns.end(); ++column) {
        *column->stream = {static_cast<std::uint32_t>(tracks.rows.size() * sizeof(Row)),
                           static_cast<std::uint32_t>(column < moving ? 0 : frame_rows * sizeof(Row))};
        append(*column, 0);
    }
    for (int group = 0; group < std::ssize(tracks.groups); ++group) {
        if (tracks.groups[group].rotation.stride + tracks.groups[group].translation.stride > 0)
            tracks.moving_groups = group + 1;
    }
    tracks.rows.reserve(tracks.rows.size() + static_cast<std::size_t>(frame_rows) * clip.frame_count);
    for (int frame = 1; frame <= clip.frame_count; ++frame) {
        for (auto column = moving; column != columns.end(); ++column) {
            append(*column, std::min(frame, clip.frame_count - 1));
        }
    }
    return tracks;
}

}  // namespace sinew
