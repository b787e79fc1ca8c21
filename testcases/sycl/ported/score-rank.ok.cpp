#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

template <int CHUNK> class CountBetter {
public:
    CountBetter(sycl::handler &h, sycl::buffer<int> &scores, sycl::buffer<int> &ranks)
        : score_(scores, h), rank_(ranks, h), rivals_(CHUNK, h), players_(scores.size()) {}

    void operator()(sycl::nd_item<1> item) const {
        const int me = item.get_global_id(0), lane = item.get_local_id(0);
        const int mine = me < players_ ? score_[me] : 0;
        int better = 0;
        for (int start = 0; start < players_; start += CHUNK) {
            const int other = start + lane;
            rivals_[lane] = other < players_ ? score_[other] : -1;
            sycl::group_barrier(item.get_group());
            for (int j = 0; j < CHUNK; ++j) better += rivals_[j] > mine;
            sycl::group_barrier(item.get_group());
        }
        if (me < players_) rank_[me] = better;
    }

private:
    sycl::accessor<int, 1, sycl::access_mode::read> score_;
    sycl::accessor<int, 1, sycl::access_mode::write> rank_;
    sycl::local_accessor<int, 1> rivals_;
    int players_;
};

int main() {
    const int players = 3000, chunk = 512;
    std::vector<int> score(players), rank(players);
    for (int p = 0; p < players; ++p) score[p] = (p * 7919) % 10007;
    {
        sycl::buffer<int> scores(score), ranks(rank);
        sycl::queue().submit([&](sycl::handler &h) {
            h.parallel_for(sycl::nd_range<1>((players + chunk - 1) / chunk * chunk, chunk),
                           CountBetter<chunk>(h, scores, ranks));
        });
    }
    std::printf("%d\n", rank[1]);
}
