#pragma once

#include <gmock/gmock.h>

#include <orrery/agents/agents.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/orrery.hpp>

#include "../core/fixture.hpp"

namespace orrery::test {

/// What an agent has seen, in order.
struct Diary {
  std::vector<std::string> lines;
};

inline void note(Self& self, const std::string& line) {
  if (!self.try_get<Diary>(self.entity())) self.set(Diary{});
  self.edit<Diary>().lines.push_back(line);
}

inline std::vector<std::string> diary(const WorldView& world, Entity agent) {
  return world.has<Diary>(agent) ? world.get<Diary>(agent).lines : std::vector<std::string>{};
}

inline void steps(World& world, int count) {
  for (int tick = 0; tick < count; ++tick) world.step();
}

/// A live world from a snapshot's bytes, in a game that has run none.
inline World reloaded(const World& world, const Game& game) {
  return Snapshot::decode(game, world.snapshot().encode()).fork();
}

/// An agent that does what a test tells it to, and notes what it gets.
struct Puppet {
  int count = 0;
};
struct Cue {
  std::uint32_t number = 0;
};
struct Word {
  std::string text;
  Entity about = {};
};

class Puppets : public testing::Test {
 public:
  Puppets() { game.set_tick_rate(10); }

  /// Gives a kind of agent the puppet's handlers.
  AgentOptions strings(AgentOptions options) {
    return options.on([this](Self& self, const Cue& cue) { cues.at(cue.number)(self); })
        .on([](Self& self, const Word& word) {
          note(self, word.text + (self.answers() != 0 ? " answers " + std::to_string(self.answers()) : ""));
        })
        .on([](Self& self, const SignalBounced& bounced) {
          note(self, bounced.signal + " bounced " + to_json(bounced.reason));
        })
        .on([](Self& self, const RequestTimedOut&) {
          note(self, "timeout " + std::to_string(self.answers()));
        })
        .on([](Self& self, const WorkFailed& failed) { note(self, "work failed: " + failed.error); })
        .on([](Self& self, const AgentStopped& stopped) {
          note(self,
               to_string(stopped.agent) + " stopped" + (stopped.error.empty() ? "" : ": " + stopped.error));
        })
        .on([](Self& self, const PlanEnded& ended) {
          note(self, ended.goal + (ended.succeeded ? " succeeded" : " failed at " + ended.failed_step));
        });
  }

  /// Made at the first use, after which the game is fixed.
  World& world() { return world_ ? *world_ : world_.emplace(game); }
  Entity spawn() { return world().spawn(Puppet{}); }
  std::vector<std::string> seen(Entity agent) { return diary(world(), agent); }

  /// In the next tick.
  void cue(const Recipient& agent, std::function<void(Self&)> deed) {
    cues.push_back(std::move(deed));
    send(world(), agent, Cue{static_cast<std::uint32_t>(cues.size() - 1)});
  }
  void cue(Entity agent, std::function<void(Self&)> deed) { cue(Recipient{agent}, std::move(deed)); }
  /// Steps, and gives the error of the deed, or nothing.
  template <class Agent>
  std::string act(const Agent& agent, std::function<void(Self&)> deed) {
    cue(agent, std::move(deed));
    world().step();
    const auto failures = world().events<AgentFailed>();
    return failures.empty() ? "" : failures[0].error;
  }

  Game game;
  AgentOptions puppets = strings(entity_agent<Puppet>(game)).supervise({Policy::resume});
  std::vector<std::function<void(Self&)>> cues;

 private:
  std::optional<World> world_;
};

}  // namespace orrery::test
