#pragma once

#include <utility>

#include <r2/result.hpp>

/// The value of a `Result`. If it has none, the enclosing function returns its error.
///
/// GCC 12 mishandles statement expressions in coroutines, so this is not part of the public interface.
#define R2_TRY(expression)                                                                                   \
    __extension__({                                                                                          \
        auto r2_tried = (expression);                                                                        \
        if (!r2_tried) {                                                                                     \
            return ::r2::fail(r2_tried.error());                                                             \
        }                                                                                                    \
        *std::move(r2_tried);                                                                                \
    })
