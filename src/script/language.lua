---@meta
-- The words of Orrery's game language.

---@class Vector
---@field x number
---@field y number
---@field z number
---@field w number
---@operator add(Vector): Vector
---@operator sub(Vector): Vector
---@operator mul(Vector|number): Vector
---@operator div(Vector|number): Vector
---@operator unm: Vector
local Vector = {}
---@return number
function Vector:length() end
---The same direction with a length of 1. Zero stays zero.
---@return Vector
function Vector:normalized() end
---The same direction, and at most this long.
---@param length number
---@return Vector
function Vector:limited(length) end
---@param other Vector
---@return number
function Vector:distance(other) end
---@param other Vector
---@return number
function Vector:dot(other) end
---@param other Vector
---@return Vector
function Vector:cross(other) end
---@param other Vector
---@param share number From 0, for this one, to 1.
---@return Vector
function Vector:lerp(other, share) end

---@alias VectorLike Vector|number|number[]|{ x: number?, y: number?, z: number?, w: number?, degrees: number[]? }

---A vector or, in a declaration, a field with that default. Its options may follow the axes.
---@param ... number|orrery.FieldOptions
---@return Vector
function vec2(...) end
---@param ... number|orrery.FieldOptions
---@return Vector
function vec3(...) end
---@param ... number|orrery.FieldOptions
---@return Vector
function vec4(...) end
---@param ... number|orrery.FieldOptions
---@return Vector
function quat(...) end
---@param axis VectorLike
---@param radians number
---@return Vector
function rotation(axis, radians) end

---A plain, writable copy of a component, a list, a vector or a table.
---@generic T
---@param value T
---@return T
function copy(value) end
---@param value number
---@param low number
---@param high number
---@return number
function math.clamp(value, low, high) end

-- Fields

---@class orrery.FieldType

---@class orrery.FieldOptions
---@field min? number
---@field max? number
---@field doc? string
---@field was? string Its former name.
---@field precision? number Players get its floats as whole multiples of this.
---@field required? boolean For an option of a kind.

---@alias orrery.IntegerType fun(default?: integer|orrery.FieldOptions, options?: orrery.FieldOptions): orrery.FieldType
---@alias orrery.FloatType fun(default?: number|orrery.FieldOptions, options?: orrery.FieldOptions): orrery.FieldType

---@type orrery.IntegerType
function i8(default, options) end
---@type orrery.IntegerType
function i16(default, options) end
---@type orrery.IntegerType
function i32(default, options) end
---@type orrery.IntegerType
function i64(default, options) end
---@type orrery.IntegerType
function u8(default, options) end
---@type orrery.IntegerType
function u16(default, options) end
---@type orrery.IntegerType
function u32(default, options) end
---@type orrery.IntegerType
function u64(default, options) end
---@type orrery.FloatType
function f32(default, options) end
---@type orrery.FloatType
function f64(default, options) end
---@type fun(default?: boolean|orrery.FieldOptions, options?: orrery.FieldOptions): orrery.FieldType
function bool(default, options) end
---@type fun(default?: string|orrery.FieldOptions, options?: orrery.FieldOptions): orrery.FieldType
function text(default, options) end
---A shape such as "box", or the path of a model or a texture in the game's folder.
---@type fun(default?: string|orrery.FieldOptions, options?: orrery.FieldOptions): orrery.FieldType
function asset(default, options) end
---@type fun(options?: orrery.FieldOptions): orrery.FieldType
function entity(options) end
---Where a signal goes.
---@type fun(options?: orrery.FieldOptions): orrery.FieldType
function recipient(options) end
---@type fun(names: string[], default?: string|orrery.FieldOptions, options?: orrery.FieldOptions): orrery.FieldType
function enum(names, default, options) end
---@type fun(item: any, default?: table, options?: orrery.FieldOptions): orrery.FieldType
function list(item, default, options) end
---@type fun(item: any, default?: any, options?: orrery.FieldOptions): orrery.FieldType
function optional(item, default, options) end
---@type fun(fields: table, options?: orrery.FieldOptions): orrery.FieldType
function record(fields, options) end
---An option of a kind that takes a function.
---@type fun(options?: orrery.FieldOptions): orrery.FieldType
function callback(options) end
---An option of a kind that takes anything.
---@type fun(default?: any, options?: orrery.FieldOptions): orrery.FieldType
function any(default, options) end

-- What rules are given

---@class Tick
---@field number integer The first step is tick 1.
---@field dt number Seconds.
---@field seed integer

---`entity.Health` is a component, or nil. Assigning sets it, and nil removes it.
---@class Entity
---@field [string] any
local Entity = {}
---@return boolean
function Entity:alive() end
function Entity:despawn() end
---@param parent Entity? Nil makes it a root.
function Entity:set_parent(parent) end
---@return Vector
function Entity:world_position() end
---@param impulse VectorLike
---@param point? VectorLike
function Entity:impulse(impulse, point) end

---@alias orrery.Term ComponentName|string A component's name, or "not " and one.
---@alias orrery.To Entity|string|{ entity: Entity?, agent: string?, topic: string?, world: string? }
---@alias orrery.Search { reach: number?, layers: integer?, ignore: Entity?, sensors: boolean? }
---@alias orrery.Probe { collider: string?, position: VectorLike?, rotation: VectorLike?, size: VectorLike?, model: string? }
---@alias orrery.Hit { body: Entity, part: Entity, distance: number, point: Vector, normal: Vector }
---@alias orrery.Envelope { from: string, to: string, number: integer, reply_to: integer }

---@class orrery.Inspection
---@field behaviour string
---@field parent Entity?
---@field restarts integer
---@field waiting integer Signals in its mailbox.
---@field phase "idle"|"searching"|"acting"|"undoing"
---@field goal string?
---@field action string?
---@field plan string[]
---@field cost number

---`world.Score` is a resource.
---@class World
---@field tick integer
---@field time number Seconds.
---@field dt number
---@field seed integer
---@field name string
---@field size integer
---@field parameters any
---@field RoomState { kind: string, is_private: boolean, is_locked: boolean }
---@field [string] any
local World = {}
---@param prefab? PrefabName|table
---@param components? table
---@return Entity
function World:spawn(prefab, components) end
---@param entity Entity
function World:despawn(entity) end
---Gives each entity and then the components that are named. Despawns and removals wait for the loop's end.
---@param ... orrery.Term
---@return fun(): Entity, any, any, any, any
function World:each(...) end
---@param ... orrery.Term
---@return Entity[]
function World:all(...) end
---@param ... orrery.Term
---@return Entity?
function World:first(...) end
---@param ... orrery.Term
---@return integer
function World:count(...) end
---@param from Entity|VectorLike
---@param ... orrery.Term
---@return Entity?, number?
function World:nearest(from, ...) end
---@param path string
---@return Entity?
function World:named(path) end
---@param id string
---@return Entity?
function World:player(id) end
---A function like math.random, keyed by the seed, the tick and these.
---@param name string
---@param key? integer|Entity
---@return fun(low?: integer, high?: integer): number
function World:stream(name, key) end
---@param system string
---@param on boolean
function World:enable(system, on) end
---@param event EventName
---@param fields? table
function World:emit(event, fields) end
---Sends an event to these players alone. Its `seen_by` must be "owner" or "all".
---@param players Entity|Entity[]
---@param event EventName
---@param fields? table
function World:tell(players, event, fields) end
---@param seconds number
---@param event EventName
---@param fields? table
---@return integer timer
function World:emit_after(seconds, event, fields) end
---@param seconds number
---@param event EventName
---@param fields? table
---@return integer timer
function World:emit_every(seconds, event, fields) end
---@param timer integer
function World:cancel_timer(timer) end
---@param to orrery.To
---@param signal SignalName
---@param fields? table
function World:send(to, signal, fields) end
---The entity of a system agent.
---@param name string
---@return Entity?
function World:agent(name) end
---@param agent Entity
---@return orrery.Inspection?
function World:inspect(agent) end
---@param world string
---@param event EventName
---@param fields? table
---@return integer number
function World:send_to_world(world, event, fields) end
---@param topic string
---@param event EventName
---@param fields? table
---@return integer number
function World:publish(topic, event, fields) end
---@param event EventName
---@param fields? table
---@return integer number
function World:broadcast(event, fields) end
---@param envelope orrery.Envelope
---@param event EventName
---@param fields? table
---@return integer number
function World:reply(envelope, event, fields) end
---@param topic string
function World:subscribe(topic) end
---@param topic string
function World:unsubscribe(topic) end
---@param name string
---@param options? { seed: integer?, parameters: table?, kind: string?, is_private: boolean? }
---@return integer number
function World:create_world(name, options) end
---@param entities Entity|Entity[]
---@param name string
---@return integer number
function World:move_to_world(entities, name) end
---On the wall clock. It comes to `on_message`, also after a restart, and loads the world.
---@param seconds number
---@param event string
---@param fields? table
---@return integer number
function World:set_alarm(seconds, event, fields) end
---@param origin VectorLike
---@param direction VectorLike
---@param search? orrery.Search
---@return orrery.Hit?
function World:cast_ray(origin, direction, search) end
---@param origin VectorLike
---@param direction VectorLike
---@param search? orrery.Search
---@return orrery.Hit[]
function World:cast_ray_all(origin, direction, search) end
---@param probe orrery.Probe
---@param direction VectorLike
---@param search? orrery.Search
---@return orrery.Hit?
function World:cast_shape(probe, direction, search) end
---@param probe orrery.Probe
---@param direction VectorLike
---@param search? orrery.Search
---@return orrery.Hit[]
function World:cast_shape_all(probe, direction, search) end
---@param probe orrery.Probe
---@param search? orrery.Search
---@return Entity[]
function World:overlap(probe, search) end

---An agent, for the length of one handler.
---@class Self: Entity
---@field state any
---@field entity Entity
---@field world World
---@field tick Tick
local Self = {}
---@param to orrery.To
---@param signal SignalName
---@param fields? table
function Self:send(to, signal, fields) end
---@param to orrery.To
---@param signal SignalName
---@param fields? table
---@param timeout? number Seconds. The default is 5.
---@return integer number
function Self:request(to, signal, fields, timeout) end
---@param signal SignalName
---@param fields? table
function Self:reply(signal, fields) end
---@return { entity: Entity?, agent: string, world: string, request: integer }
function Self:sender() end
---The number of the request or the work that the signal at hand answers.
---@return integer?
function Self:answers() end
---@param topic string
---@param signal SignalName
---@param fields? table
function Self:publish(topic, signal, fields) end
---@param topic string
function Self:subscribe(topic) end
---@param topic string
function Self:unsubscribe(topic) end
---@param event EventName
---@param fields? table
function Self:emit(event, fields) end
---Sends an event to these players alone. Its `seen_by` must be "owner" or "all".
---@param players Entity|Entity[]
---@param event EventName
---@param fields? table
function Self:tell(players, event, fields) end
---@param seconds number
---@param signal SignalName
---@param fields? table
---@return integer number
function Self:after(seconds, signal, fields) end
---@param seconds number
---@param signal SignalName
---@param fields? table
---@return integer number
function Self:every(seconds, signal, fields) end
---Forgets a timer, a request or slow work.
---@param number integer
function Self:cancel(number) end
---@param work SignalName
---@param fields? table
---@param timeout? number Seconds. The default is 60.
---@return integer number
function Self:start_work(work, fields, timeout) end
---The entity appears at the end of the round.
---@param prefab? PrefabName|table
---@param components? table
---@return Entity
function Self:spawn(prefab, components) end
---@param prefab? PrefabName|table
---@param components? table
---@return Entity
function Self:start_child(prefab, components) end
---@param agent Entity
function Self:watch(agent) end
---@param agent Entity
function Self:unwatch(agent) end
---@param child? Entity Without one, this agent.
function Self:stop(child) end
---@param workflow string
---@param steps? (string|table)[] Without them, a declared workflow.
function Self:perform(workflow, steps) end
---@param succeeded? boolean
function Self:finish_step(succeeded) end

-- Declarations

---@alias orrery.Names string|string[]
---@alias orrery.Components ComponentName|ComponentName[]

---Fields by name, and these options.
---@class orrery.Fields
---@field doc? string|orrery.FieldType
---@field was? string|orrery.FieldType
---@field seen_by? "server"|"owner"|"all"
---@field unsaved? boolean
---@field sql_table? string
---@field [string] any

---@type fun(name: string): fun(fields: orrery.Fields)
function component(name) end
---@type fun(name: string): fun(fields: orrery.Fields)
function resource(name) end
---@type fun(name: string): fun(fields: orrery.Fields)
function event(name) end
---@type fun(name: string): fun(fields: orrery.Fields)
function signal(name) end
---@type fun(name: string): fun(fields: orrery.Fields)
function input(name) end
---What a server's admin sends, and no player can.
---@type fun(name: string): fun(fields: orrery.Fields)
function admin_input(name) end
---A component of a player that is kept between rooms. Without a table, one that is declared elsewhere.
---@type fun(name: string): fun(fields: orrery.Fields)
function profile(name) end
---@param fields orrery.Fields
function parameters(fields) end

---Components by name. A first item is the prefab to start from; `children`, `scene` and `doc` are options.
---@type fun(name: string): fun(components: table)
function prefab(name) end
---A scene file of the folder, or a list of entities, which each world starts with.
---@param file_or_entities string|table
---@return fun(entities: table)
function scene(file_or_entities) end

---@class orrery.System
---@field doc? string
---@field each? fun(entity: Entity, ...: any) Then the components, the tick and the world.
---@field run? fun(world: World, tick: Tick)
---@field on? table<EventName, fun(world: World, event: any, tick: Tick)>
---@field write? orrery.Components
---@field read? orrery.Components
---@field optional? orrery.Components
---@field with? orrery.Components
---@field without? orrery.Components
---@field stage? string
---@field before? orrery.Names
---@field after? orrery.Names
---@field every? integer Ticks.
---@field when? fun(world: World): any

---@type fun(name: string): fun(options: orrery.System)
function system(name) end
---@type fun(name: string): fun(options: { before: string?, after: string? })
function stage(name) end
---@param name string
---@param read? fun(world: World): number?
---@return fun(options: { doc: string?, read: fun(world: World): number? })
function measure(name, read) end
---@param name string
---@param when? fun(world: World): any
---@return fun(options: { doc: string?, when: fun(world: World): any })
function ending(name, when) end
---@param name string
---@return fun(options: { doc: string?, from: string?, drops: string|string[]?, each: fun(world: World, entity: Entity?, old: table)? })
function migration(name) end
---@param options { tick: number?, send: number?, snapshot: number? }
function rates(options) end
---@param options { gravity: VectorLike?, step_rate: number? }
function physics(options) end
---@param options { rounds: integer?, linked: boolean? }
function agents(options) end

---@param hook fun(world: World)
function on_start(hook) end
---@param hook fun(world: World, player: Entity)
function on_join(hook) end
---@param hook fun(world: World, player: Entity)
function on_leave(hook) end
---@param input EventName
---@param hook fun(world: World, player: Entity, input: any): string? Returns why it refuses the input.
function on_input(input, hook) end
---@param input EventName
---@param hook fun(world: World, input: any)
function on_admin_input(input, hook) end
---@param event EventName
---@param hook fun(world: World, event: any, tick: Tick)
function on_event(event, hook) end
---@param event EventName
---@param hook fun(world: World, content: any, envelope: orrery.Envelope)
function on_message(event, hook) end

---@class orrery.Room
---@field doc? string
---@field capacity? integer Players. The default is 16.
---@field spectators? integer The default is 16.
---@field when_empty? "erase"|"unload"|"keep" The default is "unload".
---@field empty_for? number Seconds before that. The default is 30.
---@field grace? number Seconds that a player who lost the connection keeps the seat. The default is 30.
---@field parameters? table Values of the game's parameters.
---@field options? orrery.Names The parameters that clients see, filter by and set.
---@field made_by_clients? boolean False leaves it to rules to make one.

---A kind of room.
---@type fun(name: string): fun(options: orrery.Room)
function room(name) end
---How far players see, and how exactly. A key of `precision` is "Component.field".
---@param options { distance: number?, place: ComponentName?, precision: table<string, number>? }
function view(options) end
---Hides the entities with this component from those for whom `sees` is false.
---@param component ComponentName
---@param sees fun(world: World, player: Entity?, entity: Entity): any It only reads. A spectator is nil.
function view_rule(component, sees) end

---@class orrery.Control
---@field [1] EventName The input.
---@field label? string
---@field keys? orrery.Names Such as "w", "space", "left", "click" and "pointer".
---@field every? number Seconds between inputs while a key is held.
---@field values? table Fields of the input.
---@field axes? table<string, { negative: orrery.Names?, positive: orrery.Names? }> Fields that get -1, 0 or 1.
---@field point? string The field that gets the pointer's place on the ground.
---@field target? string The field that gets the entity under the pointer.
---@field text? string The field that the player types.

---@class orrery.Controls
---@field [integer] orrery.Control
---@field score? string "Component.field"
---@field camera? "fixed"|"follow"

---How people play the game in the server's page.
---@param controls orrery.Controls
function controls(controls) end

---@class orrery.Agent
---@field doc? string
---@field state? table
---@field seen_by? "server"|"owner"|"all"
---@field was? string
---@field on_start? fun(self: Self)
---@field on? table<SignalName, fun(self: Self, signal: any)>
---@field claims? orrery.Names
---@field sense? fun(self: Self)
---@field actions? orrery.Names
---@field goals? { [1]: string, wants: orrery.Names, when: orrery.Names?, priority: number? }[]
---@field workflows? table<string, (string|table)[]>
---@field supervise? { policy: ("resume"|"restart"|"stop"|"escalate")?, max_restarts: integer?, calm_seconds: number?, back_off_seconds: number? }
---@field mailbox? integer
---@field think_every? number Seconds.
---@field plan_budget? { per_tick: integer?, total: integer? }

---@type fun(name: string): fun(options: orrery.Agent)
function agent(name) end
---@type fun(name: string): fun(options: orrery.Agent)
function system_agent(name) end

---@class orrery.Action
---@field doc? string
---@field parameters? table
---@field needs? orrery.Names
---@field effects? orrery.Names
---@field cost? number
---@field seconds? number
---@field retries? integer
---@field retry_seconds? number
---@field consider? fun(self: Self): (boolean|number|table)?, number?
---@field start? fun(self: Self, parameters: any)
---@field run? fun(self: Self, parameters: any): (boolean|"done"|"failed"|"running"|"waiting")?
---@field undo? fun(self: Self, parameters: any)

---@type fun(name: string): fun(options: orrery.Action)
function action(name) end
---@type fun(name: string): fun(options: { doc: string?, request: table?, run: fun(request: any, key: integer): SignalName, table? })
function work(name) end
---A word of the game's own, which expands into other declarations.
---@type fun(name: string): fun(options: { doc: string?, options: table?, expand: fun(name: string, options: any) })
function kind(name) end
