// Self-play on a GPU, by the method of `src/bin/ninefold/selfplay/game.rs`, where the constants are explained.
#include "search.cuh"

constexpr int UNSEARCHED = 255;
constexpr int WARPS_PER_MULTIPROCESSOR = 32;

// A game as a self-play file stores it. It has no checksum, so the reader replays it.
struct Record {
    uint64_t index;
    int8_t count_rule, result, plies, checksum;
    uint8_t played[MOVES], best[MOVES];
    int16_t values[MOVES];
};

struct Job {
    // For the draw rule, and for the count rule.
    Network networks[2];
    Entry* tables;
    Record* records;
    // How many games have been started.
    int* started;
    uint64_t seed;
    int games, nodes;
};

// SplitMix64.
INLINE uint64_t next(uint64_t& state) {
    uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

INLINE int below(uint64_t& state, int bound) { return int((next(state) >> 32) * bound >> 32); }

// The expected score in thousandths. A rational curve stands in for the logistic, so that every machine agrees.
INLINE int expected_score(int value) {
    const int size = min(abs(value), 1000), odds = 1000 + size * 23 / 4 + size * size / 60 + size * size / 1000 * size / 20;
    const int ahead = 1000 - 1000000 / (1000 + odds);
    return value < 0 ? 1000 - ahead : ahead;
}

// A label's error is largest late in the middle game, and while the game is close.
INLINE int nodes_for(int nodes, int ply, int expected) {
    const int by_phase = clamp(10 * ply - 90, 40, 160), by_closeness = 15 + 340 * expected * (1000 - expected) / 1000000;
    return int(int64_t(nodes) * by_phase * by_closeness / 10000);
}

INLINE bool is_affordable(const Position& position, int move, int expected) {
    const Position child = play(position, move);
    const int value = result(child) == ONGOING ? choose(child, 0).value : result(child) * MATE;
    undo(position, move);
    return expected_score(-value) >= min(expected - 100, 500);
}

// A mate counts moves in the file, and plies in the search.
INLINE int stored_value(int value) {
    const int moves = (MATE - abs(value) + 1) / 2;
    return !is_proven(value) ? value : value > 0 ? MATE - moves : moves - MATE;
}

INLINE void new_game(const Network& player, Entry* entries, uint64_t salt) {
    set(network, player);
    table = {entries, salt};
    for (int move = lane(); move < MOVES; move += LANES) history[0][move] = history[1][move] = 0;
    sync();
}

INLINE void play_game(const Job& job, int index, Entry* entries) {
    uint64_t random = job.seed;
    random = next(random) + index;
    random = next(random);
    const int count_rule = below(random, 2), opening = below(random, 9);
    const int branch = below(random, 2) ? 8 + below(random, 29) : -1;
    new_game(count_rule ? job.networks[1] : job.networks[0], entries, next(random));

    Record& record = job.records[index];
    Position position = start(count_rule);
    int ply = 0, expected = 500;
    for (; result(position) == ONGOING; ply++) {
        int move = nth_move(position, below(random, safe_move_count(position, 0)));
        // The engine never evaluates a position that neither side can win.
        const bool is_searched = ply >= opening && ply != branch && (may_win(position, 0) || may_win(position, 1));
        record.best[ply] = UNSEARCHED;
        if (is_searched) {
            const Choice choice = choose(position, ply > branch ? nodes_for(job.nodes, ply, expected) : job.nodes / 20);
            if (ply > branch) record.best[ply] = choice.move, record.values[ply] = stored_value(choice.value);
            expected = expected_score(choice.value);
            const bool explores = !is_proven(choice.value) && below(random, branch < 0 ? 7 : 4) == 0;
            const bool has_clear_lead = branch >= 0 && ply > branch && expected >= 620;
            if (!explores || !(has_clear_lead || is_affordable(position, move, expected))) move = choice.move;
            if (move != choice.move) expected = 500;
        }
        record.played[ply] = move;
        position = play(position, move);
    }
    record.index = index, record.count_rule = count_rule, record.plies = ply;
    record.result = position.mover ? -result(position) : result(position);
}

#ifdef __CUDACC__
__global__ __launch_bounds__(LANES, WARPS_PER_MULTIPROCESSOR) void play_games(const __grid_constant__ Job job) {
    for (;;) {
        const int index = warp_max(lane() == 0 ? atomicAdd(job.started, 1) : 0);
        if (index >= job.games) return;
        play_game(job, index, job.tables + (blockIdx.x << TABLE_BITS));
    }
}

// Starts the games on the default stream, and returns CUDA's error code.
extern "C" int play_all(const Rules* given, const Job* job, int warps) {
    cudaMemcpyToSymbol(rules, given, sizeof(Rules));
    play_games<<<warps, LANES>>>(*job);
    return cudaGetLastError();
}
#else
extern "C" int play_all(const Rules* given, const Job* job, int) {
    rules = *given;
    for (int index = 0; index < job->games; index++) play_game(*job, index, job->tables);
    return 0;
}
#endif
