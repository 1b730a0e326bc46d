// The network, from tables that hold every feature row. `tables.py` makes them, and gives their layouts.
#pragma once

#include "rules.cuh"

constexpr int PRODUCTS = 128, HIDDEN = 16, HEAD = 32;
// A row is this many quads. Each of its words holds the two factors of one product.
constexpr int QUADS = PRODUCTS / 4;
constexpr int CENTIPAWNS_PER_LOGIT = 174, MAX_VALUE = 3000, MAX_UNCERTAINTY = 511;

struct alignas(8) SignWeights {
    int positive, negative;
};

// One tiebreak's network. Weights have 12 fraction bits, rows 9, products 8 and other activations 10.
struct Network {
    const Quad *board_rows, *target_rows, *grid_rows;
    const Quad *hidden_weights, *hidden_biases;
    const SignWeights* head_weights;
    // For each unit of the head: its bias, its weights for the value and the uncertainty, and a share of their biases.
    const Quad* head_units;
    const Quad* policy_weights;
    const int* policy_biases;
    const int16_t* board_policies;
    int64_t kinds;
};
SHARED Network network;
// Four products to a word.
SHARED unsigned products[QUADS];

struct StaticEval {
    int value, uncertainty;
};

INLINE unsigned four_products(const Position& position, int quad) {
    const int kinds = int(network.kinds), side = position.mover;
    const int target_kind = position.target == ANYWHERE ? 0 : cells.boards[position.target].kind[side];
    Quad sum = global(network.grid_rows)[(side ? position.grid[1] : position.grid[0]) * QUADS + quad];
    const Quad target = global(network.target_rows)[(position.target * kinds + target_kind) * QUADS + quad];
    for (int place = 0; place < 4; place++) sum.words[place] += target.words[place];
    for (int board = 0; board < 9; board++) {
        const Quad row = global(network.board_rows)[(board * kinds + cells.boards[board].kind[side]) * QUADS + quad];
        for (int place = 0; place < 4; place++) sum.words[place] += row.words[place];
    }
    unsigned bytes = 0;
    for (int place = 0; place < 4; place++) {
        const int left = clamp(int16_t(sum.words[place]), 0, 511);
        const int right = clamp((sum.words[place] + 0x8000) >> 16, 0, 511);
        bytes |= unsigned(left * right + 512) >> 10 << 8 * place;
    }
    return bytes;
}

INLINE StaticEval evaluate(const Position& position) {
    int sums[HIDDEN] = {};
    for (int quad = lane(); quad < QUADS; quad += LANES) {
        const unsigned bytes = four_products(position, quad);
        const Quad* weights = global(network.hidden_weights) + position.target * HIDDEN / 2 * QUADS + quad;
        for (int pair = 0; pair < HIDDEN / 2; pair++) {
            const Quad both = weights[pair * QUADS];
            sums[2 * pair] = dot(bytes, both.words[0], both.words[1], sums[2 * pair]);
            sums[2 * pair + 1] = dot(bytes, both.words[2], both.words[3], sums[2 * pair + 1]);
        }
    }
    for (int four = 0; four < HIDDEN / 4; four++) {
        const Quad biases = global(network.hidden_biases)[position.target * HIDDEN / 4 + four];
        for (int place = 0; place < 4; place++)
            sums[4 * four + place] = (warp_sum(sums[4 * four + place]) + biases.words[place]) >> 10;
    }
    int value = 0, exponent = 0;
    for (int unit = lane(); unit < HEAD; unit += LANES) {
        const Quad numbers = global(network.head_units)[position.target * HEAD + unit];
        const SignWeights* weights = global(network.head_weights) + position.target * HIDDEN * HEAD + unit;
        int sum = numbers.words[0];
        for (int input = 0; input < HIDDEN; input++) {
            const SignWeights weight = weights[input * HEAD];
            sum += sums[input] * (sums[input] < 0 ? weight.negative : weight.positive);
        }
        const int activation = max(sum >> 12, 0);
        value += activation * numbers.words[1] + (int16_t(numbers.words[3]) << 7);
        exponent += activation * numbers.words[2] + (numbers.words[3] >> 16 << 7);
    }
    value = (warp_sum(value) >> 12) * CENTIPAWNS_PER_LOGIT / 1024;
    // 2^exponent logits, interpolated between whole exponents.
    exponent = clamp((warp_sum(exponent) >> 12) + 6 * 1024, 0, 9 * 1024);
    const int uncertainty = ((1024 + exponent % 1024) << exponent / 1024) * CENTIPAWNS_PER_LOGIT >> 16;
    return {clamp(value, -MAX_VALUE, MAX_VALUE), min(uncertainty, MAX_UNCERTAINTY)};
}

INLINE void prepare_policy(const Position& position) {
    sync();
    for (int quad = lane(); quad < QUADS; quad += LANES) products[quad] = four_products(position, quad);
    sync();
}

// A move's logit in hundredths, after `prepare_policy`.
INLINE int policy(const Position& position, int move) {
    int sum = global(network.policy_biases)[move];
    for (int pair = 0; pair < QUADS / 2; pair++) {
        const Quad weights = global(network.policy_weights)[pair * MOVES + move];
        sum = dot(products[2 * pair], weights.words[0], weights.words[1], sum);
        sum = dot(products[2 * pair + 1], weights.words[2], weights.words[3], sum);
    }
    const int16_t* by_board = global(network.board_policies);
    const int playing = by_board[cells.boards[move / 9].kind[position.mover] * 10 + move % 9];
    const int sending = by_board[cells.boards[move % 9].kind[position.mover] * 10 + 9];
    return ((sum >> 10) + playing + sending) * 100 >> 10;
}
