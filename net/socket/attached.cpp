#include "socket/attached.hpp"

namespace r2::net::detail {

Attachment::Attachment(SharedEngine engine)
    : engine_(std::move(engine)), entry_(engine_->attachments_.insert(engine_->attachments_.end(), this)) {}

Attachment::~Attachment() {
    engine_->attachments_.erase(entry_);
}

Waker Attachment::waker() noexcept {
    return {[](void* waiters) { static_cast<WaitList*>(waiters)->notify_all(); }, &changed_};
}

} // namespace r2::net::detail
