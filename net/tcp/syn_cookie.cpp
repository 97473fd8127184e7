#include "tcp/syn_cookie.hpp"

namespace r2::net::detail {
namespace {

// The low byte holds the options: three bits of MSS, one for SACK and four of window scale.
constexpr std::uint32_t options_mask = 0xff;
constexpr std::uint32_t mss_mask = 0x07;
constexpr std::uint32_t sack_bit = 0x08;
constexpr unsigned scale_shift = 4;
constexpr std::uint32_t no_scale = 15;

constexpr std::array<std::uint16_t, mss_mask + 1> mss_steps{64, 256, 536, 966, 1220, 1380, 1440, 1460};
constexpr std::uint32_t default_mss_step = 2;

} // namespace

Seq SynCookies::make(const TcpHeaderOptions& options) const noexcept {
    std::uint32_t step = options.mss != 0 ? mss_mask : default_mss_step;
    while (options.mss != 0 && step != 0 && mss_steps[step] > options.mss) {
        --step;
    }
    const std::uint32_t scale = options.window_scale.value_or(no_scale);
    return sign(step | (options.sack_permitted ? sack_bit : 0) | scale << scale_shift, epoch_);
}

std::optional<TcpHeaderOptions> SynCookies::check(Seq cookie) const noexcept {
    const std::uint32_t packed = cookie.value & options_mask;
    if (cookie != sign(packed, epoch_) && cookie != sign(packed, epoch_ - 1)) {
        return std::nullopt;
    }
    TcpHeaderOptions options;
    options.mss = mss_steps[packed & mss_mask];
    options.sack_permitted = (packed & sack_bit) != 0;
    if (const std::uint32_t scale = packed >> scale_shift; scale != no_scale) {
        options.window_scale = static_cast<std::uint8_t>(scale);
    }
    return options;
}

Seq SynCookies::sign(std::uint32_t packed_options, std::uint64_t epoch) const noexcept {
    const std::uint64_t hash = secret_.hash(std::array{
        flow_.addresses(), flow_.ports() << 32U | peer_initial_.value, epoch << 8U | packed_options});
    return {(static_cast<std::uint32_t>(hash) & ~options_mask) | packed_options};
}

} // namespace r2::net::detail
