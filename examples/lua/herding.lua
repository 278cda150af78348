-- A dog drives a flock to its pen. The script orders only the dog: the sheep move because they fear it.

local dog, flock = 1, {}
local pen = {x = 40, y = 0, z = 25}
local pen_radius = 6
local working_distance = 5  -- metres that the dog keeps behind the sheep that it is moving

-- These sheep know the dog, so they trot away rather than bolt.
ai.defineSpecies{id = "sheep", fearDistance = 5, runSpeed = 2, homeRadius = 100, senses = {sightRange = 10}}
ai.add(dog, "dog", {10, 0, -20})
for index = 1, 8 do
  flock[index] = 100 + index
  ai.add(flock[index], "sheep", {index % 4 * 2.5, 0, index // 4 * 3})
end

local scares = 0
ai.on("Scared", function(e)
  if e.of == dog then scares = scares + 1 end
end)

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
end

-- The place so many metres beyond `point`, as seen from `origin`.
local function beyond(point, origin, metres)
  local share = metres / math.max(distance(point, origin), 0.01)
  return {x = point.x + (point.x - origin.x) * share, y = 0, z = point.z + (point.z - origin.z) * share}
end

local function farthest_from_pen()
  local farthest
  for _, sheep in ipairs(flock) do
    local at = ai.position(sheep)
    if not farthest or distance(at, pen) > distance(farthest, pen) then farthest = at end
  end
  return farthest
end

local next_whistle = 0

-- Returns true once every sheep is in.
function update(now)
  if now < next_whistle then return false end
  next_whistle = now + 0.25

  local straggler = farthest_from_pen()
  if distance(straggler, pen) <= pen_radius then
    ai.free(dog)
    print(("All %d sheep are penned after %.0f s and %d scares."):format(#flock, now, scares))
    return true
  end
  ai.goTo(dog, beyond(straggler, pen, working_distance), true)
  return false
end
