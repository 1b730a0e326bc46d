// A game's transposition table, and the values that it holds.
#pragma once

#include "network.cuh"

constexpr int MATE = 30000, INFINITE = MATE + 1, PROVEN = MATE - 200;
constexpr int NO_MOVE = 127;
constexpr int TABLE_BITS = 15;

enum Bound { UPPER = 1, LOWER = 2, EXACT = UPPER | LOWER };

// It has no bound until its node has been searched.
struct alignas(16) Entry {
    uint32_t check;
    int16_t eval, uncertainty, value, depth, best, bound;
};

struct Table {
    Entry* entries;
    // Added to every key, so that a new game need not clear the table.
    uint64_t salt;
};
SHARED Table table;

INLINE bool is_proven(int value) { return abs(value) >= PROVEN; }
// The table counts a mate from the node, and the search from the root.
INLINE int from_root(int value, int ply) { return value - ply * ((value >= PROVEN) - (value <= -PROVEN)); }
INLINE Entry& slot(uint64_t key) { return global(table.entries)[(key + table.salt) >> (64 - TABLE_BITS)]; }
INLINE uint32_t check(uint64_t key) { return uint32_t((key + table.salt) >> 16); }

INLINE bool answers(const Entry& entry, int value, int alpha, int beta) {
    return entry.bound == EXACT || (entry.bound == LOWER && value >= beta) || (entry.bound == UPPER && value <= alpha);
}

// The static eval, or the searched value where that shows it to be wrong.
INLINE int adjusted_eval(const Entry& entry) {
    return answers(entry, entry.value, entry.eval, entry.eval) ? clamp(entry.value, -MAX_VALUE, MAX_VALUE) : entry.eval;
}

// How far the eval lies above a bound, in sixteenths of its uncertainty.
INLINE int margin(const Entry& entry, int bound) {
    return is_proven(bound) ? 0 : (adjusted_eval(entry) - bound) * 16 / (entry.uncertainty + 14);
}

INLINE Entry probe(const Position& position) {
    const uint64_t hash = key(position);
    Entry entry = slot(hash);
    if (entry.check == check(hash)) return entry;
    const StaticEval eval = evaluate(position);
    const int value = may_win(position, position.mover ^ (eval.value <= 0)) ? eval.value : 0;
    entry = {check(hash), int16_t(value), int16_t(eval.uncertainty), 0, 0, NO_MOVE, 0};
    set(slot(hash), entry);
    return entry;
}
