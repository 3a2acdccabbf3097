"""The Lua scripts of the ledger. A full Redis runs any script whose first write is a deletion."""

from penchant.stores.words import filled

WRITE = """
local lock, about, evidence, turns, unread, threads, votes, briefs, marks, events = unpack(KEYS)
local words, keys, waiting, paused, owners, tally, expiring, out = unpack(KEYS, 11)
local token, user, fresh, kept, w = ARGV[1], ARGV[2], ARGV[3], ARGV[4], cjson.decode(ARGV[5])
if redis.call('GET', lock) ~= token then return false end
if w.unmark then redis.call('SREM', marks, w.unmark) end
if w.unmark == '' then redis.call('DEL', marks) end
for _, id in ipairs(w.erase and redis.call('SMEMBERS', votes) or w.unvote or {}) do
    if redis.call('SREM', votes, id) == 1 and redis.call('HINCRBY', tally, id, -1) < 1 then
        redis.call('HDEL', tally, id)
    end
end
for _, id in ipairs(w.vote or {}) do
    if redis.call('SADD', votes, id) == 1 then redis.call('HINCRBY', tally, id, 1) end
end
if w.erase then
    redis.call('SREM', keys, redis.call('HGET', about, 'key') or '')
    for _, id in ipairs(redis.call('HKEYS', words)) do
        redis.call('ZREM', expiring, cjson.encode({words, about, id, ''}))
    end
    redis.call('DEL', about, evidence, turns, unread, briefs, events, words)
end
local function body_of(record, ends)
    for id, sentence in pairs(record[2]) do
        local new = redis.call('HSETNX', words, id, sentence) == 1
        local place = cjson.encode({words, about, id, ''})
        if not ends then redis.call('ZREM', expiring, place)
        elseif new then redis.call('ZADD', expiring, ends, place)
        else redis.call('ZADD', expiring, 'XX', 'GT', ends, place) end
    end
    return record[1]
end
if w.enrol and redis.call('HSETNX', about, 'key', fresh) == 1 then
    redis.call('SADD', keys, fresh)
end
for _, e in ipairs(w.evidence) do
    if redis.call('HSETNX', about, 'has:' .. e[1], '') == 1 then
        redis.call('RPUSH', evidence, body_of(e[2]))
    end
end
for _, t in ipairs(w.turns) do
    if w.replace or redis.call('HEXISTS', turns, t[1]) == 0 then
        redis.call('HSET', turns, t[1], body_of(t[2], t[5]))
        local place = cjson.encode({turns, about, t[1], t[3]})
        if t[5] then redis.call('ZADD', expiring, t[5], place)
        else redis.call('ZREM', expiring, place) end
    end
    local last = redis.call('HGET', about, t[3])
    if not last or tonumber(string.match(last, '^%S+')) <= tonumber(t[4]) then
        redis.call('HSET', about, t[3], t[4] .. ' ' .. t[1])
    end
    if w.thread then
        redis.call('SADD', threads, w.thread)
        redis.call('ZADD', paused, t[4], w.thread)
        redis.call('HSET', owners, w.thread, threads)
    end
end
for id, body in pairs(w.briefs or {}) do
    redis.call('HSET', briefs, id, body)
    if w.expires then
        redis.call('ZADD', expiring, w.expires, cjson.encode({briefs, about, id, ''}))
    end
end
for _, id in ipairs(w.marks or {}) do redis.call('SADD', marks, id) end
for _, u in ipairs(w.unread) do redis.call('HSETNX', unread, u[1], u[2]) end
for _, id in ipairs(w.read) do redis.call('HDEL', unread, id) end
redis.call(redis.call('EXISTS', unread) == 1 and 'SADD' or 'SREM', waiting, user)
for _, n in ipairs(w.events) do
    local id = redis.call('XADD', out, 'MAXLEN', '~', kept, '*', 'in', events)
    redis.call('HSET', events, id, body_of(n, w.events_end))
    redis.call('ZADD', expiring, w.events_end, cjson.encode({events, about, id, ''}))
end
return redis.call('HGET', about, 'key') or ''
"""
"""Each write for a person is this one script: all or none, and refused to a lapsed lease."""
EXPIRE = """
local places = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 500)
for _, place in ipairs(places) do
    local turns, about, id, last = unpack(cjson.decode(place))
    redis.call('HDEL', turns, id)
    if string.match(redis.call('HGET', about, last) or '', ' (.*)') == id then
        redis.call('HDEL', about, last)
    end
    redis.call('ZREM', KEYS[1], place)
end
return #places
"""
SENTENCES = """
local function sentences(words, bodies)
    local found, seen = {}, {}
    for _, body in ipairs(bodies) do
        local at = body and string.find(body, '\\1', 1, true)
        while at do
            local id = string.sub(body, at + 1, at + 16)
            if not seen[id] then found[#found + 1] = {id, redis.call('HGET', words, id)} end
            seen[id], at = true, string.find(body, '\\1', at + 1, true)
        end
    end
    return found
end
"""
"""Records and their sentences are read in one step, so that no erasure comes between them."""
TAIL = f"""{SENTENCES}
local about, evidence, unread, words = unpack(KEYS)
local bodies, key = redis.call('LRANGE', evidence, ARGV[1], -1), redis.call('HGET', about, 'key')
return {{key, redis.call('HVALS', unread), bodies, sentences(words, bodies)}}
"""
RECORDS = f"""{SENTENCES}
local bodies = redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))
return {{bodies, sentences(KEYS[2], bodies)}}
"""
"""Run a command that lists records."""


def whole(bodies: list[bytes | None], found: list[tuple[bytes, bytes | None]]) -> list[str]:
    """The records that one of these scripts found, with their sentences in place."""
    sentences = {
        name.decode(errors="replace"): text.decode(errors="replace") for name, text in found if text
    }
    return [filled(body.decode(errors="replace"), sentences) for body in bodies if body]
