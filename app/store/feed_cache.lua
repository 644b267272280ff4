-- The writer's side of the feeds in Redis; feed_cache.h describes the keys. Each call is atomic.
-- ARGV: the operation, the writer's name, the depth of a set, and the operation's own arguments.
local operation, writer, depth = ARGV[1], ARGV[2], tonumber(ARGV[3])
local FIRST_ARGUMENT, POSITION_BYTES, PENDING = 4, 16, '?'

-- A writer that was frozen, and replaced meanwhile, holds an older state. A flush ends up here too.
if redis.call('HGET', 'feeds', 'writer') ~= writer then
    return redis.error_reply('CONFLICT another writer has taken over, or the feeds were emptied')
end

local links_before = redis.call('HLEN', 'feeds:links')

local function size_of(view)
    return redis.call('HGET', 'feeds', 'view:' .. view)
end

local function sizes()
    local fields, found = redis.call('HGETALL', 'feeds'), {}
    for i = 1, #fields, 2 do
        local view = fields[i]:match('^view:(.*)')
        if view then found[view] = fields[i + 1] end
    end
    return found
end

local function is_whole(view, size)
    return redis.call('ZCARD', 'feed:' .. view) == tonumber(size:match('%d+'))
end

-- A link lasts while any set holds its article, so each counts its users.
local function count_link(member, change)
    local id = member:sub(9, POSITION_BYTES)
    local users, url = (redis.call('HGET', 'feeds:links', id) or '0 '):match('^(%d+) (.*)')
    users = tonumber(users) + change
    if change > 0 then url = member:match('^%Z*', POSITION_BYTES + 1) end
    if users > 0 then
        redis.call('HSET', 'feeds:links', id, users .. ' ' .. url)
    else
        redis.call('HDEL', 'feeds:links', id)
    end
end

local function add(key, member)
    redis.call('ZADD', key, 0, member)
    count_link(member, 1)
end

local function drop(key, members)
    for _, member in ipairs(members) do
        redis.call('ZREM', key, member)
        count_link(member, -1)
    end
    return #members
end

local function record_size(view, size)
    redis.call('HINCRBY', 'feeds', 'edits', 1)
    if size == '0' then
        redis.call('HDEL', 'feeds', 'view:' .. view)
    else
        redis.call('HSET', 'feeds', 'view:' .. view, size)
    end
    redis.call('HINCRBY', 'feeds', 'links', redis.call('HLEN', 'feeds:links') - links_before)
end

local operations = {}

-- format, time, views...: forgets everything, and marks these views as waiting to be filled.
function operations.reset()
    for view in pairs(sizes()) do redis.call('UNLINK', 'feed:' .. view) end
    redis.call('UNLINK', 'feeds', 'feeds:links')
    redis.call('HSET', 'feeds', 'writer', writer, 'format', ARGV[FIRST_ARGUMENT], 'at', ARGV[FIRST_ARGUMENT + 1],
               'edits', ARGV[FIRST_ARGUMENT + 1], 'links', 0) -- from the time, so that no count comes round again
    for i = FIRST_ARGUMENT + 2, #ARGV do
        redis.call('UNLINK', 'feed:' .. ARGV[i])
        redis.call('HSET', 'feeds', 'view:' .. ARGV[i], PENDING)
    end
end

-- view, size, members...: adds to a cleared set. It comes in parts, and all but the last give the size "?".
function operations.fill()
    local view = ARGV[FIRST_ARGUMENT]
    for i = FIRST_ARGUMENT + 2, #ARGV do add('feed:' .. view, ARGV[i]) end
    record_size(view, ARGV[FIRST_ARGUMENT + 1])
end

-- view: empties a pending set, before it is filled.
function operations.clear()
    local view = ARGV[FIRST_ARGUMENT]
    drop('feed:' .. view, redis.call('ZRANGE', 'feed:' .. view, 0, -1))
    record_size(view, PENDING)
end

-- view, changes...: a change is a member to put in, or the bare position of one to take out.
function operations.apply()
    local view = ARGV[FIRST_ARGUMENT]
    local key, size = 'feed:' .. view, size_of(view)
    if not size then
        redis.call('UNLINK', key)
        size = '0'
    elseif size ~= PENDING and not is_whole(view, size) then
        return redis.error_reply('CONFLICT the set of ' .. view .. ' is damaged')
    end
    local cut, holed = size:sub(-1) == '+', size == PENDING
    for i = FIRST_ARGUMENT + 1, #ARGV do
        -- After its position a member goes on in ASCII.
        local position = ARGV[i]:sub(1, POSITION_BYTES)
        local dropped = drop(key, redis.call('ZRANGEBYLEX', key, '[' .. position, '(' .. position .. '\255'))
        if #ARGV[i] > POSITION_BYTES then
            add(key, ARGV[i])
        elseif dropped > 0 and cut then
            holed = true -- the article that should move up into the set is only in PostgreSQL
        end
    end
    cut = drop(key, redis.call('ZRANGE', key, 0, -depth - 1)) > 0 or cut
    record_size(view, holed and PENDING or redis.call('ZCARD', key) .. (cut and '+' or ''))
end

-- Gives 0 and the pending views, or 1 if a key has been lost or changed behind our back.
function operations.audit()
    local found = { 0 }
    for view, size in pairs(sizes()) do
        if size == PENDING then
            found[#found + 1] = view
        elseif not is_whole(view, size) then
            return { 1 }
        end
    end
    return links_before == tonumber(redis.call('HGET', 'feeds', 'links')) and found or { 1 }
end

-- fields and values...: ends a batch.
function operations.seal()
    redis.call('HSET', 'feeds', unpack(ARGV, FIRST_ARGUMENT))
end

return operations[operation]()
