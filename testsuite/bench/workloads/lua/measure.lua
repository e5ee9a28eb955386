-- Measured input for Lua: small applications that share no code with train.lua.

local state = 88172645
local function draw(limit)
  state = state * 48271 % 2147483647
  return state % limit
end

local Heap = {}
Heap.__index = Heap

function Heap:push(item)
  local at = #self + 1
  while at > 1 and self[at // 2].cost > item.cost do
    self[at] = self[at // 2]
    at = at // 2
  end
  self[at] = item
end

function Heap:pop()
  local top, last = self[1], table.remove(self)
  local at, size = 1, #self
  while at * 2 <= size do
    local child = at * 2
    if child < size and self[child + 1].cost < self[child].cost then child = child + 1 end
    if last.cost <= self[child].cost then break end
    self[at] = self[child]
    at = child
  end
  if size > 0 then self[at] = last end
  return top
end

local function cheapest_route(side)
  local toll, best = {}, { 0 }
  for cell = 1, side * side do toll[cell] = 1 + draw(9) end
  local frontier = setmetatable({ { cell = 1, cost = 0 } }, Heap)
  local steps = { 1, -1, side, -side }
  while #frontier > 0 do
    local here = frontier:pop()
    for _, step in ipairs(steps) do
      local cell = here.cell + step
      if toll[cell] and here.cost + toll[cell] < (best[cell] or math.huge) then
        best[cell] = here.cost + toll[cell]
        frontier:push({ cell = cell, cost = best[cell] })
      end
    end
  end
  return best[side * side]
end

local function server_log(count)
  local verbs, lines = { "get", "put", "delete" }, {}
  for i = 1, count do
    lines[i] = ("%s /shop/item%d size=%d"):format(verbs[1 + draw(3)], draw(3000), draw(9000))
  end
  local traffic, paths = {}, {}
  for _, line in ipairs(lines) do
    local verb, path, size = line:match("^(%l+) (%S+) size=(%d+)$")
    local key = verb:upper() .. path:gsub("/", ".")
    traffic[key] = (traffic[key] or 0) + tonumber(size)
  end
  for key in pairs(traffic) do paths[#paths + 1] = key end
  table.sort(paths)
  return #table.concat(paths, ",") + traffic[paths[1]]
end

local function formulas(count)
  local function formula(depth)
    if depth == 0 then
      local constant = draw(100) / 50
      return function(x) return x * constant end
    end
    local left, right, kind = formula(depth - 1), formula(draw(depth)), draw(3)
    if kind == 0 then return function(x) return left(x) + right(x) end end
    if kind == 1 then return function(x) return left(x) - right(x) * 0.5 end end
    return function(x) return math.min(left(x), math.abs(right(x))) end
  end
  local area = 0.0
  for _ = 1, count do
    local f = formula(6)
    for step = 1, 40 do area = area + f(step / 40) end
  end
  return math.floor(area)
end

local function edit_distance(length)
  local function strand()
    local bases = {}
    for i = 1, length do
      local at = 1 + draw(4)
      bases[i] = ("ACGT"):sub(at, at)
    end
    return table.concat(bases)
  end
  local a, b, above = strand(), strand(), {}
  for j = 0, length do above[j] = j end
  for i = 1, length do
    local row, base = { [0] = i }, a:byte(i)
    for j = 1, length do
      local cost = above[j - 1] + (base == b:byte(j) and 0 or 1)
      if above[j] < cost then cost = above[j] + 1 end
      if row[j - 1] < cost then cost = row[j - 1] + 1 end
      row[j] = cost
    end
    above = row
  end
  return above[length]
end

local function round_robin(workers, turns)
  local tasks, ledger = {}, 0
  for id = 1, workers do
    tasks[id] = coroutine.create(function(amount)
      while true do amount = coroutine.yield((amount * id + 1) & 0xffff) end
    end)
  end
  for turn = 1, turns do
    ledger = select(2, coroutine.resume(tasks[turn % workers + 1], ledger))
  end
  return ledger
end

print("route", cheapest_route(130))
print("log", server_log(17000))
print("formulas", formulas(400))
print("distance", edit_distance(480))
print("tasks", round_robin(50, 60000))
