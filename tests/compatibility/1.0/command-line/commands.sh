# shellcheck shell=bash
# Commands of Orrery 1.0, run in a copy of this folder. Each later release must pass them.
#   exits STATUS COMMAND…    runs the command, which must end with that status
#   gives PATH[=JSON]…       its output is one JSON value, which has each path, with that value
#   holds TEST…              as `test`
#   start_server ARGUMENT…   runs `orrery serve`, and sets $address to its HOST:PORT
#   stop_server              it must exit with 0 at SIGTERM
# shellcheck disable=SC2154

exits 0 orrery --version
exits 0 orrery --help
exits 2 orrery
exits 2 orrery no-such-command
exits 2 orrery run game --no-such-flag
exits 2 orrery run game --worlds 0 --json
gives worlds='[]' error
exits 1 orrery run absent.glb --json
gives worlds='[]' error

# new, check and schema
exits 0 orrery new pond
holds -s pond/game.lua
exits 1 orrery new pond
exits 0 orrery check pond --json
gives errors='[]' warnings='[]'
echo 'component "Broken" {' >broken.lua
exits 1 orrery check broken.lua --json
gives errors.0.{file,line,message}
exits 0 orrery schema game --out types
holds -s types/reference.md -a -s types/scene.schema.json -a -s types/game.d.ts -a -s types/game.d.lua
for format in markdown typescript lua json-schema; do exits 0 orrery schema game --format "$format"; done
gives type='"object"'

# run and inspect
exits 0 orrery run game --json
gives worlds.length=1 worlds.0.{name='"w0"',tick=300,entities=1,hash,state='"ok"',error=null}
exits 0 orrery run game --ticks 5 --threads 1 --usage --json --budget entities=5 --budget bytes=64MB \
  --budget wear:time=1h --on-failure restart --max-restarts 2
gives worlds.0.usage.{entities=1,own_bytes,shared_bytes,tick_seconds,longest_tick_seconds} \
  worlds.0.usage.systems.wear.{entities,own_bytes,shared_bytes,tick_seconds}
echo 'system "fail" { run = function() error("out of fuel") end }' >failing.lua
for policy in stop drop-input; do
  exits 1 orrery run failing.lua --on-failure "$policy" --json
  gives worlds.0.{tick=0,state='"failed"',error}
done
exits 0 orrery run game --watch --ticks 2
exits 0 orrery run rocket.glb --ticks 2 --set count=2 --set friction=0.5 --set bounce=0.1 --picture heap.png
holds -s heap.png
exits 2 orrery run rocket.glb --set count=-1
exits 0 orrery inspect rocket.glb --json
gives instances triangles min.length=3 max.length=3

# sweep
grid=(rocket.glb --set count=1 --vary bounce=0:1:0.5 --vary 'friction=0.1,0.9' --seeds 2 --seed 3 --ticks 3 --json)
exits 0 orrery sweep "${grid[@]}" --threads 1 --warm-up 1 --title Heaps --out whole.csv
gives planned=12 resumed=0 missing=0 table='"whole.csv"' summary plot variants.length=6 \
  variants.0.{parameters.bounce=0,runs=2,failed=0,tick,endings,measures.height}
holds "$(wc -l <whole.csv)" = 13
exits 0 orrery sweep "${grid[@]}" --shard 1/2 --out part.csv
exits 0 orrery sweep "${grid[@]}" --shard 2/2 --out part.csv
exits 0 orrery sweep "${grid[@]}" --out merged.csv --merge part*.csv
holds "$(wc -l <merged.csv)" = 13

# A store
kept=(--seed 5 --store game.db --json)
exits 0 orrery run game --worlds 2 --ticks 20 --keep-every 1 --keep-for 7d "${kept[@]}"
exits 0 orrery run game --worlds 2 --ticks 30 "${kept[@]}"
gives worlds.1.{name='"w1"',tick=30}
exits 1 orrery run game --seed 6 --store game.db
exits 0 orrery dump game.db --world w1
gives tick=30 hash entities.0.{id='"0v1"',name,components.Score.hp=103}
exits 0 orrery dump game.db --world w1 --tick 15 --epoch 1 --game game --json
gives tick=15 entities.0.components.Score.hp=105
exits 1 orrery dump game.db --world w9
exits 0 orrery log game.db --world w0 --tick 11:20 --entity 0v1 --kind change --field Score.hp --json
gives entries.length=1 entries.0.{time,world='"w0"',epoch=1,tick=20,kind='"change"',by='[]',entity='"0v1"'} \
  entries.0.{type='"Score"',field='"hp"',before=104,after=103}
exits 0 orrery log game.db --player nobody --kind epoch --kind input --kind event --kind spawn --kind despawn
exits 0 orrery replay game.db --game game --world w0 --epoch 1 --json
gives replays.0.{world='"w0"',epoch=1,cause='"start"',first_tick=0,last_tick=30,same_rules=true,difference=null}
sed 's/hp - 1/hp - 2/' game/game.lua >harsher.lua
exits 1 orrery replay game.db --game harsher.lua --json
gives error replays.0.difference.{tick=10,entity='"0v1"',type='"Score"',field='"hp"',logged=104,replayed=103,error=null}
exits 0 orrery rewind game.db --world w0 --tick 10 --epoch 1 --as branch --game game --json
gives world='"branch"' tick=10 hash
exits 0 orrery run game --world branch --ticks 50 "${kept[@]}"
gives worlds.length=1 worlds.0.{name='"branch"',tick=50}
exits 0 orrery erase game.db --world branch --json
gives world='"branch"'
exits 0 orrery copy game.db copy.db --json
gives worlds='["w0","w1"]'
exits 0 orrery verify copy.db --json
gives worlds=2 snapshots states problems='[]'
exits 1 orrery migrate game.db --game changed
exits 0 orrery migrate game.db --game changed --drop-data --dry-run --json
gives dry_run=true worlds='["w0","w1"]' profiles=0 changes.0
exits 0 orrery migrate game.db --game changed --drop-data --json
gives dry_run=false
exits 0 orrery run changed --drop-data --seed 5 --ticks 31 --store copy.db
exits 0 orrery dump copy.db --world w0
gives tick=31 entities.0.components.Score='{"points":102}'

# serve and bots
serve=(serve game --listen 127.0.0.1:0)
echo 0123456789abcdef0123456789abcdef >secret
mkdir pages
exits 0 orrery "${serve[@]}" --for 0.1 --worlds 2 --seed 1 --threads 1 --watch --public pages \
  --origin https://example.com --admin-token-file secret --jwt-key-file secret --jwt-algorithm HS256 \
  --jwt-issuer us --jwt-audience game --no-guests --max-connections 5 --max-rooms 5 --max-message-bytes 1000 \
  --max-input-rate 10 --handshake-time 5s
exits 0 env ORRERY_STORE=served.db ORRERY_ADMIN_TOKEN=word ORRERY_JWT_KEY="$(<secret)" orrery "${serve[@]}" \
  --for 100ms --jwt-issuer us --jwt-audience game --unload-after 10m --takeover 10s --advertise 127.0.0.1:1
holds -s served.db
exits 1 orrery "${serve[@]}" --tls-cert absent.pem --tls-key absent.pem
start_server rocket.glb --set count=1
exits 0 orrery bots "ws://$address" --bots 2 --room w0 --input-rate 0 --seed 1 --for 2 --json
gives bots=2 joined ended_early reconnections mismatches=0 updates bytes bytes_per_bot_second \
  inputs.{sent=0,applied=0,durable=0,refused=0} latency_ms.{applied=null,durable=null}
exits 1 orrery bots "ws://$address" --kind absent
exits 1 orrery bots "wss://$address" --tls-ca absent.pem
stop_server

# With no display these fail, which is not wrong usage.
exits 1 orrery view game --size 320x240 --paused --for 1 --worlds 2
exits 1 orrery edit game rocket.glb --size 320x240
