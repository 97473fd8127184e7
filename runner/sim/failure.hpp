#pragma once

#include <stdexcept>

namespace r2run::sim {

/// Thrown by a call that would fault inside the real kernel. It ends the calling program.
class CallFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown by a call that would panic the real kernel, or never return. It ends the run.
class KernelFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace r2run::sim
