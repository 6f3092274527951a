#pragma once

#include <optional>
#include <string>

#include "editor/panels/world_inspector.hpp"
#include "editor/play/store_reader.hpp"
#include "editor/ui/picture.hpp"

namespace orrery::editor {

/// A store's worlds and their history, in a floating window. It only reads, and only while it is seen.
class StoreWindow {
 public:
  /// No other open store's window has its `number`.
  StoreWindow(Context& context, const Game& game, std::string location, int number);

  int number() const { return number_; }
  /// With no password.
  const std::string& name() const { return reader_.name(); }
  /// As of the last frame.
  const StoreView& view() const { return view_; }
  bool is_open() const { return is_open_; }
  /// Whether it is closed, and can end without waiting for its database.
  bool is_over() const { return !is_open_ && !view_.is_busy; }

  void draw(Seconds elapsed, const Game& game);

 private:
  enum class Motion : std::uint8_t { still, plays, follows };

  void move_on(Seconds elapsed, const Game& game);
  void go_to(std::uint64_t place, const Game& game);
  void toolbar(const Game& game);
  void history(const Game& game);
  void body();

  Context& context_;
  int number_;
  StoreReader reader_;
  StoreView view_;
  Motion motion_ = Motion::follows;
  double place_ = 0;  ///< The one that is wanted, among those of `count_places`.
  Seconds since_look_{};
  Picture picture_;
  std::optional<Camera> camera_;
  WorldInspector inspector_;
  bool is_open_ = true;
};

}  // namespace orrery::editor
