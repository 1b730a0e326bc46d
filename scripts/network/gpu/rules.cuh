// The rules, from tables of the boards' patterns. A move is 9 * board + cell, and side 0 is X.
#pragma once

#include "warp.cuh"

constexpr int FULL = 0777, ANYWHERE = 9, MOVES = 81;
constexpr int ONGOING = 2;

// What the rules and the network need of a board. `tables.py` makes one for each pattern.
struct alignas(16) Board {
    // A bit for each `Flag`, 9 bits apart, so that a shift by the board's place puts them into `Position::flags`.
    uint64_t flags;
    // From each side's view: the board's class of network inputs, and its digit in the index of the grid.
    uint16_t kind[2];
    uint8_t standing[2];
    uint16_t empty;
};

// All but OPEN are followed by the same for O. A threat is an empty cell that would win the board.
enum Flag { WON = 0, WINNABLE = 2, THREAT = 4, OPEN = 6 };

struct Rules {
    const Board* boards;
    // For each set of places: those that would complete a line, and in bit 9 whether it has one.
    const uint16_t* lines;
    uint64_t zobrist[9];
    int powers_of_3[9], powers_of_6[9];
};
CONSTANT Rules rules;

// The part of a position that is copied at each move. The boards are in `cells`, and are changed and restored.
struct Position {
    uint64_t flags, boards_key;
    int grid[2];
    uint8_t mover, target, vacancies, count_rule;
};

struct Cells {
    Board boards[9];
    int patterns[9];
};
SHARED Cells cells;

INLINE int boards_with(const Position& position, int flag) { return int(position.flags >> 9 * flag) & FULL; }
INLINE bool has_line(int set) { return global(rules.lines)[set] > FULL; }

INLINE int playable(const Position& position) {
    return position.target == ANYWHERE ? boards_with(position, OPEN) : 1 << position.target;
}

INLINE void set_pattern(int board, int pattern) {
    set(cells.patterns[board], pattern);
    cells.boards[board] = global(rules.boards)[pattern];
}

INLINE Position start(bool count_rule) {
    Position position{0, 0, {0, 0}, 0, ANYWHERE, MOVES, count_rule};
    for (int board = 0; board < 9; board++) {
        set_pattern(board, 0);
        position.flags |= cells.boards[board].flags << board;
        position.grid[0] = position.grid[1] += cells.boards[board].standing[0] * rules.powers_of_6[board];
    }
    return position;
}

INLINE Position play(Position position, int move) {
    const int board = move / 9, cell = move % 9;
    const Board old = cells.boards[board];
    set_pattern(board, cells.patterns[board] + (rules.powers_of_3[cell] << position.mover));
    const Board now = cells.boards[board];
    position.flags ^= (old.flags ^ now.flags) << board;
    position.boards_key += int64_t(now.kind[0] - old.kind[0]) * rules.zobrist[board];
    position.grid[0] += (now.standing[0] - old.standing[0]) * rules.powers_of_6[board];
    position.grid[1] += (now.standing[1] - old.standing[1]) * rules.powers_of_6[board];
    position.vacancies -= count(old.empty) - count(now.empty);
    position.mover ^= 1;
    const int open = boards_with(position, OPEN);
    position.target = open >> cell & 1 ? cell : count(open) == 1 ? count(open - 1) : ANYWHERE;
    return position;
}

// Takes back a move that was played in `position`.
INLINE void undo(const Position& position, int move) {
    set_pattern(move / 9, cells.patterns[move / 9] - (rules.powers_of_3[move % 9] << position.mover));
}

INLINE uint64_t key(const Position& position) {
    const uint64_t sum = position.boards_key + (2 * position.target + position.mover + 1) * 0xD1B54A32D192ED03;
    return (sum ^ sum >> 32) * 0x9E3779B97F4A7C15;
}

// 1 if the mover has won, 0 for a draw, -1 if the mover has lost, or ONGOING.
INLINE int result(const Position& position) {
    const int own = boards_with(position, WON + position.mover), other = boards_with(position, WON + !position.mover);
    if (has_line(other)) return -1;
    if (boards_with(position, OPEN)) return ONGOING;
    return position.count_rule * clamp(count(own) - count(other), -1, 1);
}

INLINE bool may_win(const Position& position, int side) {
    const int reach = boards_with(position, WON + side) | boards_with(position, WINNABLE + side);
    return has_line(reach) || (position.count_rule && count(reach) > count(boards_with(position, WON + !side)));
}

// The boards in which a side could win the game in one move.
INLINE int deciding_boards(const Position& position, int side) {
    return global(rules.lines)[boards_with(position, WON + side)] & boards_with(position, THREAT + side);
}

// The empty cells of a board, less those that send the opponent to one of its `deciding` boards.
INLINE int safe_cells(const Position& position, int board, int deciding) {
    const int elsewhere = deciding & ~(1 << board);
    return cells.boards[board].empty & (elsewhere ? boards_with(position, OPEN) & ~elsewhere : FULL);
}

INLINE int safe_move_count(const Position& position, int deciding) {
    if (position.target != ANYWHERE) return count(safe_cells(position, position.target, deciding));
    int moves = 0;
    for (int board = lane(); board < 9; board += LANES) moves += count(safe_cells(position, board, deciding));
    return warp_sum(moves);
}

// The legal move that has `before` others before it.
INLINE int nth_move(const Position& position, int before) {
    for (int move = 0;; move++) {
        const bool is_legal = playable(position) >> move / 9 & cells.boards[move / 9].empty >> move % 9 & 1;
        if (is_legal && before-- == 0) return move;
    }
}
