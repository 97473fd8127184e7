#pragma once

#include <cstddef>
#include <new>
#include <span>

/// The peer: first fit over one free list, with 16-byte headers and merging both ways, as libc++r2 describes
/// its own. It gets the design's best form: each header knows its neighbours, so freeing never searches.
class FirstFit {
public:
    explicit FirstFit(std::span<std::byte> arena) {
        auto* block = new (arena.data()) Block{.size = arena.size() - 2 * header, .size_before = 0};
        block->after()->size = in_use;
        link(block);
    }

    [[gnu::noipa]] void* allocate(std::size_t size) {
        const std::size_t needed = header + (size + header - 1) / header * header;
        Block* block = first_;
        while (block != nullptr && block->size < needed) {
            block = block->next;
        }
        if (block == nullptr) {
            return nullptr;
        }
        unlink(block);
        if (const std::size_t spare = block->size - needed; spare >= sizeof(Block)) {
            block->size = needed;
            link(new (block->after()) Block{.size = spare, .size_before = needed});
        }
        block->size |= in_use;
        return &block->next;
    }

    [[gnu::noipa]] void deallocate(void* pointer) {
        auto* block = reinterpret_cast<Block*>(static_cast<std::byte*>(pointer) - header);
        block->size &= ~in_use;
        if (Block* after = block->after(); (after->size & in_use) == 0) {
            unlink(after);
            block->size += after->size;
        }
        if (Block* before = block->before(); before != block && (before->size & in_use) == 0) {
            unlink(before);
            before->size += block->size;
            block = before;
        }
        link(block);
    }

private:
    static constexpr std::size_t header = 16;
    static constexpr std::size_t in_use = 1;

    struct Block {
        std::size_t size;
        std::size_t size_before;
        Block* next = nullptr;
        Block* previous = nullptr;

        Block* after() { return reinterpret_cast<Block*>(reinterpret_cast<std::byte*>(this) + size); }
        Block* before() { return reinterpret_cast<Block*>(reinterpret_cast<std::byte*>(this) - size_before); }
    };

    void link(Block* block) {
        block->after()->size_before = block->size;
        block->previous = nullptr;
        block->next = first_;
        if (first_ != nullptr) {
            first_->previous = block;
        }
        first_ = block;
    }

    void unlink(Block* block) {
        (block->previous != nullptr ? block->previous->next : first_) = block->next;
        if (block->next != nullptr) {
            block->next->previous = block->previous;
        }
    }

    Block* first_ = nullptr;
};
