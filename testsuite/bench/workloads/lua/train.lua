-- Training input for Lua: a broad mix of what scripts do.  It shares no code with measure.lua.
-- It must also run on Lua 5.3, which the drift benchmark trains.

local seed = 20011
local function random(limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return (seed >> 8) % limit + 1
end

local function random_word()
  local letters = {}
  for i = 1, 2 + random(4) do letters[i] = string.char(96 + random(7)) end
  return table.concat(letters)
end

local function word_frequencies(count)
  local words = {}
  for i = 1, count do words[i] = random_word() end
  local seen, distinct = {}, {}
  for word in table.concat(words, " "):gmatch("%a+") do
    if not seen[word] then distinct[#distinct + 1] = word end
    seen[word] = (seen[word] or 0) + 1
  end
  table.sort(distinct, function(a, b)
    if seen[a] ~= seen[b] then return seen[a] > seen[b] end
    return a < b
  end)
  local size = 0
  for rank, word in ipairs(distinct) do
    local line = string.format("%d: %s (%d)", rank, word:upper(), seen[word]):gsub("%s+", "_")
    size = size + #line:sub(line:find("_", 1, true))
  end
  return size
end

local function search_tree(count)
  local function insert(node, key)
    if node == nil then return { key = key } end
    if key < node.key then
      node.left = insert(node.left, key)
    elseif key > node.key then
      node.right = insert(node.right, key)
    end
    return node
  end
  local function height(node)
    return node and 1 + math.max(height(node.left), height(node.right)) or 0
  end
  local root
  for _ = 1, count do root = insert(root, random(1000000)) end
  return height(root)
end

local function bouncing_balls(steps)
  local Ball = {}
  Ball.__index = Ball
  function Ball:move(dt)
    self.speed = self.speed - 9.81 * dt
    self.height = self.height + self.speed * dt
    if self.height <= 0.0 then self.height, self.speed = -self.height, -self.speed * 0.9 end
    return math.sqrt(self.speed * self.speed + self.height) / 2
  end
  local balls, total = {}, 0.0
  for i = 1, 40 do balls[i] = setmetatable({ height = i + 0.5, speed = 0.0 }, Ball) end
  for _ = 1, steps do
    for _, ball in ipairs(balls) do total = total + ball:move(0.01) end
  end
  return math.floor(total)
end

local function primes_below(limit)
  local composite, count = {}, 0
  for n = 1, limit do composite[n] = false end
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return count
end

local function pipeline(count)
  local numbers = coroutine.wrap(function()
    for _ = 1, count do coroutine.yield(random(500)) end
  end)
  local function checker(divisor)
    return function(n)
      if n % divisor == 0 then error("divisible", 0) end
      return n // divisor
    end
  end
  local totals, pending = {}, {}
  for n in numbers do
    local ok, value = pcall(checker(n % 7 + 20), n)
    if ok then table.insert(pending, value) end
    if #pending > 8 then
      local key = "bucket" .. table.remove(pending)
      totals[key] = (totals[key] or 0) + n
    end
  end
  local sum = 0
  for key, total in pairs(totals) do sum = sum + (total ~ #key) end
  return sum
end

local function generated_code(count)
  local sum = 0
  for i = 1, count do
    local text = ("local t = {...}; if t[1] > %d then return #t end; return %d"):format(i, i % 9)
    sum = sum + load(text)(random(count), tostring(i))
  end
  return sum
end

print("words", word_frequencies(25000))
print("tree", search_tree(25000))
print("balls", bouncing_balls(4000))
print("primes", primes_below(400000))
print("pipeline", pipeline(50000))
print("code", generated_code(2000))
