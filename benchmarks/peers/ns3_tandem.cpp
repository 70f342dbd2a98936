// The tandem model on ns-3's event scheduler. Usage: ns3_tandem TRANSACTIONS
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <deque>
#include <string>

#include <ns3/double.h>
#include <ns3/random-variable-stream.h>
#include <ns3/simulator.h>

namespace {

class Tandem {
 public:
  explicit Tandem(long txns) : left_{txns} { gaps_->SetAttribute("Mean", ns3::DoubleValue(1.0 / 200)); }

  double total_lag = 0;
  double peak_lag = 0;

  void arrive() {
    if (--left_ > 0) ns3::Simulator::Schedule(ns3::Seconds(gaps_->GetValue()), &Tandem::arrive, this);
    enter(0, ns3::Simulator::Now());
  }

 private:
  struct Stage {
    ns3::Time service;
    int free;
    std::deque<ns3::Time> waiting{};
  };

  void enter(std::size_t at, const ns3::Time& commit) {
    Stage& stage = stages_.at(at);
    if (stage.free == 0) return stage.waiting.push_back(commit);
    --stage.free;
    ns3::Simulator::Schedule(stage.service, &Tandem::leave, this, at, commit);
  }

  void leave(std::size_t at, const ns3::Time& commit) {
    Stage& stage = stages_.at(at);
    ++stage.free;
    if (!stage.waiting.empty()) {
      enter(at, stage.waiting.front());
      stage.waiting.pop_front();
    }
    if (at + 1 < stages_.size()) return enter(at + 1, commit);
    const double lag = (ns3::Simulator::Now() - commit).GetSeconds();
    total_lag += lag;
    peak_lag = std::max(peak_lag, lag);
  }

  long left_;
  ns3::Ptr<ns3::ExponentialRandomVariable> gaps_ = ns3::CreateObject<ns3::ExponentialRandomVariable>();
  std::array<Stage, 3> stages_{
      {{ns3::Seconds(5.0 / 1800), 1}, {ns3::Seconds(5.0 / 2500), 1}, {ns3::Seconds(5.0 / 400), 4}}};
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const long txns = std::stol(argv[1]);
  Tandem tandem{txns};
  ns3::Simulator::ScheduleNow(&Tandem::arrive, &tandem);
  ns3::Simulator::Run();
  ns3::Simulator::Destroy();
  std::printf("{\"mean_lag_s\": %.6f, \"peak_lag_s\": %.6f}\n", tandem.total_lag / static_cast<double>(txns),
              tandem.peak_lag);
}
