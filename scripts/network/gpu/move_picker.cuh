// The order in which a node's moves are tried: by the policy, the history and the children's values in the table.
#pragma once

#include "table.cuh"

constexpr int PLY = 16;
constexpr int HISTORY_LIMIT = 8192;
SHARED int16_t history[2][MOVES];

// Each lane holds the scores of up to this many moves. A score carries its move in its low bits.
constexpr int SLOTS = (MOVES + LANES - 1) / LANES;
constexpr int ABSENT = INT32_MIN, TRIED = ABSENT + 1;

INLINE int move_in_slot(const Position& position, int index) {
    const int place = index * LANES + lane();
    if (position.target == ANYWHERE) return place < MOVES ? place : NO_MOVE;
    return place < 9 ? 9 * position.target + place : NO_MOVE;
}

// What the table knows of a move's child, as a gain for the mover. It is 0 for a move that closes its board.
INLINE int child_gain(Position position, int move, int eval) {
    const int board = move / 9, cell = move % 9;
    const Board now = global(rules.boards)[cells.patterns[board] + (rules.powers_of_3[cell] << position.mover)];
    position.boards_key += int64_t(now.kind[0] - cells.boards[board].kind[0]) * rules.zobrist[board];
    position.target = (cell == board ? now.empty : cells.boards[cell].empty) ? cell : ANYWHERE;
    position.mover ^= 1;
    const uint64_t hash = key(position);
    const Entry child = slot(hash);
    return child.check == check(hash) ? clamp(-adjusted_eval(child) - eval, -270, 270) * 20 / 16 : 0;
}

INLINE void score_moves(const Position& position, const Entry& entry, int deciding, int (&scores)[SLOTS]) {
    prepare_policy(position);
    for (int& score : scores) score = ABSENT;
    for (int index = 0; index * LANES < (position.target == ANYWHERE ? MOVES : 9); index++) {
        const int move = move_in_slot(position, index);
        int score = ABSENT;
        if (move != NO_MOVE && safe_cells(position, move / 9, deciding) >> move % 9 & 1) {
            score = policy(position, move) + history[position.mover][move] * 235 / HISTORY_LIMIT;
            if (entry.bound) score += child_gain(position, move, adjusted_eval(entry));
            score = score * 128 + move;
        }
        scores[index] = score;
        sync();
    }
}

INLINE int top_score(const int (&scores)[SLOTS]) {
    int top = ABSENT;
    for (int score : scores) top = max(top, score);
    return warp_max(top);
}

INLINE void mark_tried(int (&scores)[SLOTS], int move) {
    for (int& score : scores) score = score > TRIED && (score & 127) == move ? TRIED : score;
}

INLINE void update_history(const Position& position, const int (&scores)[SLOTS], int best, int failed, int depth) {
    const int step = min(depth * 100 / PLY, HISTORY_LIMIT / 8);
    sync();
    for (int index = 0; index < SLOTS; index++) {
        if (scores[index] != TRIED) continue;
        const int move = move_in_slot(position, index);
        const int bonus = move == best ? min(step * failed, HISTORY_LIMIT / 2) : -step;
        int16_t& record = history[position.mover][move];
        record += bonus - record * abs(bonus) / HISTORY_LIMIT;
    }
    sync();
}
