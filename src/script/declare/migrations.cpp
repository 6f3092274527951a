#include <orrery/core/migrate.hpp>

#include "script/api/api.hpp"
#include "script/declare/builder.hpp"

namespace orrery::script {

void add_migrations(Builder& builder) {
  builder.each({"migration"}, [&](const Declaration& declaration) {
    const Options options{
        builder.loading, declaration.body, title(declaration), {"from", "drops", "each", "doc"}};
    MigrationStep step{name_of(declaration), options.strings("drops"), options.text("from")};
    if (const Callback function = options.function("each")) {
      step.convert = [program = builder.program, function, stream = "migration " + step.name](
                         World& world, Entity entity, const OldValue& old) {
        Context context{*program, world, tick_of(world), world.random(stream)};
        context.set_up_world();
        context.focus(entity, entity.bits());
        const Shape shape{*old.type, old.type->name, nullptr, nullptr};
        context.run(function, 0, [&] {
          context.machine().push(Held::world);
          push_entity(context.machine(), entity);
          push_value(context.machine(), shape, old.data);
        });
      };
    }
    add_migration(builder.game, std::move(step));
    add_article(builder.game, {"migration", declaration.name, options.text("doc")});
  });
}

}  // namespace orrery::script
