#!/usr/bin/env bash
# Gives `wits check` a file past each reader's limit, with 512 MiB of memory and ten seconds of CPU time.
set -euo pipefail
wits=$1
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
failed=0

# Takes a file's name and what its refusal must say. Standard input is the file, unless it exists.
refuses() {
  local status=0 said
  [[ -e $1 ]] || cat >"$1"
  said=$(ulimit -v 524288 -t 10 && "$wits" check "$1" 2>&1) || status=$?
  if ((status != 2)) || [[ $said != "$1"*"$2"* ]]; then
    echo "$1: exit $status: ${said:0:300}"
    return 1
  fi
}
# Prints the pattern that many times, with the number for each &.
many() { seq "$1" | sed "s/.*/$2/" | paste -sd "${3:-,}"; }
nested() { head -c "$1" /dev/zero | tr '\0' "$2"; }
header() { echo "{\"schema\": \"$1\", \"version\": 1,"; }

truncate -s 2G huge.json
refuses huge.json 'larger than 1 GiB' || failed=1
refuses deep.json 'limit of 200' < <(nested 5000000 '[') || failed=1
refuses deep.yaml 'limit of 200' < <(nested 100000 '[') || failed=1
refuses laughs.yaml 'alias' < <(echo 'a0: &a0 [1, 1]'; for n in $(seq 60); do echo "a$n: &a$n [*a$((n - 1)), *a$((n - 1))]"; done) || failed=1
refuses crowd.json 'at most 1000000 agents' < <(header wits-scenario; echo '"agents": [{"id": "a", "count": 4000000000}]}') || failed=1
refuses wide.map '65535' < <(printf 'type octile\nheight 2000000000\nwidth 2000000000\nmap\n.\n') || failed=1
refuses short.map 'row' < <(printf 'type octile\nheight 8000\nwidth 8000\nmap\n.\n') || failed=1
refuses wide.tmx '65535 a side' < <(echo '<map orientation="orthogonal" width="60000" height="60000" tilewidth="8" tileheight="8">
  <layer name="a" width="60000" height="60000"><data encoding="csv">1</data></layer></map>') || failed=1
refuses bomb.tmx 'more' < <(echo '<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
  <layer name="a" width="2" height="2"><data encoding="base64" compression="gzip">'
  head -c 600M /dev/zero | gzip -1 | base64; echo '</data></layer></map>') || failed=1
refuses deep.tmx 'limit of 100' < <(echo '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
  many 100000 '<group>' ' '; many 100000 '<\/group>' ' '; echo '</map>') || failed=1
refuses far.obj 'no vertex' < <(printf 'v 0 0 0\nf 1 1 2000000000\n') || failed=1
gltf() { echo "{\"asset\": {\"version\": \"2.0\"}, \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],
  \"accessors\": [{\"type\": \"VEC3\", \"componentType\": 5126, \"count\": $1}], \"nodes\": [$2]}"; }
refuses vast.gltf 'max_triangles' < <(gltf 3000000000 '{"mesh": 0}') || failed=1
refuses copies.gltf 'max_triangles' < <(gltf 30000 "$(many 2000 '{"mesh": 0}')") || failed=1
refuses ring.gltf 'cycle' < <(gltf 3 "$(many 20000 '{"children": [&]}'), {\"children\": [0]}") || failed=1
refuses short.glb 'cut short' < <(printf 'glTF\2\0\0\0\377\377\377\377') || failed=1
ldtk() { echo "{\"jsonVersion\": \"1.5.3\", \"levels\": [$1]}"; }
refuses wide.ldtk '65535 a side' < <(ldtk '{"pxWid": 900000000, "pxHei": 900000000, "layerInstances": []}') || failed=1
refuses world.ldtk '4096' < <(ldtk "$(many 5000 '{"worldX": &, "pxWid": 1, "pxHei": 1, "layerInstances": []}')") || failed=1
refuses layers.ldtk 'max_tiles' < <(ldtk "{\"pxWid\": 4000, \"pxHei\": 4000,
  \"layerInstances\": [$(many 1000 '{"__type": "Tiles", "__gridSize": 1}')]}") || failed=1
refuses tree.json '4096' < <(header wits-tree; echo "\"root\": {\"type\": \"sequence\", \"children\": [$(many 5000 '"t&"')]}}") || failed=1
refuses doubling.json '4096' < <(header wits-tree; echo '"root": "t", "subtrees": {"s0": "t"'
  for n in $(seq 30); do
    child="{\"type\": \"subtree\", \"name\": \"s$((n - 1))\"}"
    echo ", \"s$n\": {\"type\": \"sequence\", \"children\": [$child, $child]}"
  done; echo '}}') || failed=1
refuses utility.json '4096' < <(header wits-utility; echo "\"actions\": [$(many 5000 '{"name": "a&"}')]}") || failed=1
refuses chart.json '256' < <(header wits-chart; echo "\"states\": {$(many 50000 '"s&": {}')}}") || failed=1
refuses arrows.json '1024' < <(header wits-chart; echo "\"states\": {\"s\": {\"arrows\": [$(many 50000 '{"to": "s", "after": &}')]}}}") || failed=1
refuses planner.json '4096' < <(header wits-planner; echo "\"facts\": {}, \"goals\": [], \"actions\": [$(many 5000 '{"id": "a&"}')]}") || failed=1
refuses itself.json 'contains itself' < <(header wits-tree; echo '"root": {"file": "./itself.json"}}') || failed=1
{ header wits-tree; echo "\"root\": {\"type\": \"sequence\", \"children\": [$(many 1000 '"t&"')]}}"; } >copies.json.part
refuses copies.json '65536' < <(header wits-tree
  echo "\"root\": {\"type\": \"parallel\", \"children\": [$(many 4000 '{"file": "copies.json.part"}')]}}") || failed=1
refuses arguments.json '4194304' < <(header wits-tree; echo '"root": {"type": "subtree", "name": "s40"}, "subtrees": {"s0": "t"'
  for n in $(seq 40); do
    echo ", \"s$n\": {\"parameters\": {\"p\": {\"default\": 1}}, \"root\": {\"type\": \"subtree\", \"name\": \"s$((n - 1))\",
      \"parameters\": {\"p\": [{\"parameter\": \"p\"}, {\"parameter\": \"p\"}]}}}"
  done; echo '}}') || failed=1
refuses species.json '4096' < <(echo "{\"species\": [$(many 50000 '{"id": "s&"}')]}") || failed=1
refuses styles.json '4096' < <(echo "{$(many 20000 '"s&": {"speed": 1}')}") || failed=1
refuses forest.json '65536' < <(header wits-scenario; echo "\"obstacles\": [$(many 70000 '{"position": [&, 0, 0], "radius": 1}')]}") || failed=1
refuses soldiers.json '1024' < <(header wits-soldiers; echo "\"kinds\": {$(many 2000 '"k&": {}')}}") || failed=1
refuses table.json '100000' < <(echo "{\"entries\": [$(many 100001 '{"id": "e&", "weight": 1}')]}") || failed=1
refuses problem.json '250000' < <(echo "{\"goal\": {}, \"actions\": [$(many 250001 '{"id": "a&"}')]}") || failed=1
refuses routine.json '100000' < <(header arcade-ai-yuka-routine; echo "\"completedActivities\": [$(many 100001 '"&:a"')]}") || failed=1
exit $failed
