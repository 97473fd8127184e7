#include <cxxabi.h>

#include <exception>
#include <typeinfo>

#include <r2/panic.hpp>
#include <r2/result.hpp>

// The default terminate handler. The library's own links a demangler and printf, 90 KB in all.
void __gnu_cxx::__verbose_terminate_handler() {
    const std::type_info* type = __cxxabiv1::__cxa_current_exception_type();
    if (type == nullptr) {
        r2::panic("terminate called without an active exception");
    }
    try {
        throw;
    } catch (const std::bad_expected_access<std::error_code>& access) {
        r2::panic({"value() of a failed Result: ", access.error().message()});
    } catch (const std::bad_expected_access<r2::abi::Error>& access) {
        r2::panic({"value() of a failed Result: ", r2::abi::name_of(access.error())});
    } catch (const std::exception& exception) {
        r2::panic({"uncaught exception: ", exception.what()});
    } catch (const char* text) {
        r2::panic({"uncaught exception: ", text != nullptr ? text : "null"});
    } catch (...) {
        r2::panic({"uncaught exception of mangled type ", type->name()});
    }
}
