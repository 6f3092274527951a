#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "editor/panels/own_window.hpp"
#include "editor/panels/world_inspector.hpp"
#include "editor/play/simulation.hpp"
#include "editor/ui/picture.hpp"

namespace orrery::editor {

/// Another view of a tab, in a floating window. It shows what the tab shows until it runs a fork of its own.
/// While nobody can see it, it neither ticks, follows edits nor draws.
class Preview {
 public:
  /// The document must outlive its use. No other open preview has its `number`.
  Preview(Context& context, const Document& document, int number);

  int number() const { return number_; }
  DocumentId document() const { return document_id_; }
  /// "Preview 2: meadow.json"
  std::string title() const;
  /// Null unless it runs its own fork.
  const Simulation* simulation() const { return simulation_ ? &*simulation_ : nullptr; }
  bool is_closed() const { return !is_open_; }
  /// In the last frame.
  bool was_seen() const { return was_seen_; }

  /// Runs a fork, unless it does so already, and makes side B from that.
  void split();
  /// `elapsed` is since the last frame. `play` is the tab's, if that plays.
  void draw(Seconds elapsed, const Simulation* play);

  bool is_hidden = false;

 private:
  enum class Quality : std::uint8_t { low, medium, high };

  std::size_t sides() const { return simulation_ ? simulation_->sides() : 1; }
  const Snapshot& world(std::size_t side) const;
  std::optional<Camera> fixed_camera();
  PictureOptions picture_options() const;

  void take_own_input();
  void draw_in_own_window();
  void menus();
  void view_menu();
  void toolbar();
  void body();
  void pictures(float height);
  void values();

  Context& context_;
  const Document& document_;
  DocumentId document_id_;
  int number_;
  std::optional<Simulation> simulation_;
  const Simulation* play_ = nullptr;  ///< Good during `draw`.

  std::optional<Camera> camera_;   ///< Once the user has moved it.
  std::optional<Camera> framing_;  ///< For a world with no camera.
  Quality quality_ = Quality::high;
  double rate_ = 0;
  std::array<Picture, 2> pictures_;
  std::unique_ptr<OwnWindow> own_window_;

  WorldInspector inspector_;
  std::size_t inspected_side_ = 0;
  bool shows_values_ = false;
  bool needs_room_ = false;
  bool is_open_ = true;
  bool was_seen_ = false;
};

}  // namespace orrery::editor
