// The compiled part of {fmt}, so that `fmt::format` and the rest work without FMT_HEADER_ONLY.

#include <cassert>
#include <locale>

#include <fmt/format.h>

// The library's own locale functions would link 300 KB of std::locale into every program that formats a
// number. They are set aside for the ones below, and its assertion handler for one that needs no printf.
#define FMT_STATIC_THOUSANDS_SEPARATOR ','
#define thousands_sep_impl unused_thousands_sep_impl
#define decimal_point_impl unused_decimal_point_impl
#undef FMT_ASSERT
#define FMT_ASSERT(condition, message) assert(condition)
#define assert_fail unused_assert_fail
#include <fmt/format-inl.h>
#undef assert_fail
#undef thousands_sep_impl
#undef decimal_point_impl

FMT_BEGIN_NAMESPACE
namespace detail {
namespace {

// Set when a program passes a locale, so that only such a program links the facets.
template <typename Char>
const std::numpunct<Char>& (*punctuation_of)(const std::locale&) = nullptr;

} // namespace

template <typename Locale>
locale_ref::locale_ref(const Locale& loc) : locale_(&loc) {
    punctuation_of<char> = std::use_facet<std::numpunct<char>>;
    punctuation_of<wchar_t> = std::use_facet<std::numpunct<wchar_t>>;
}

template <typename Locale>
Locale locale_ref::get() const {
    if constexpr (std::is_reference_v<Locale>) {
        return *static_cast<const std::locale*>(locale_);
    } else {
        return locale_ != nullptr ? get<const Locale&>() : Locale();
    }
}

template <typename Char>
thousands_sep_result<Char> thousands_sep_impl(locale_ref loc) {
    if (!loc) {
        return {};
    }
    const auto& facet = punctuation_of<Char>(loc.get<const std::locale&>());
    const std::string grouping = facet.grouping();
    return {grouping, grouping.empty() ? Char{} : facet.thousands_sep()};
}

template <typename Char>
Char decimal_point_impl(locale_ref loc) {
    return loc ? punctuation_of<Char>(loc.get<const std::locale&>()).decimal_point() : Char{'.'};
}

template locale_ref::locale_ref(const std::locale&);
template std::locale locale_ref::get<std::locale>() const;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template thousands_sep_result<wchar_t> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
template wchar_t decimal_point_impl(locale_ref);
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template void buffer<char>::append(const char*, const char*);
template void buffer<wchar_t>::append(const wchar_t*, const wchar_t*);
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);

} // namespace detail

FMT_END_NAMESPACE
