package valkey

// Each script takes the keys of one name, which a cluster keeps on one node.

// claimScript takes the keys of a value and its lease, then the value known, the
// holder and the term. It returns the value and who has the lease, one of them empty.
const claimScript = `
local value = redis.call("GET", KEYS[1])
if value and value ~= "" and value ~= ARGV[1] then
	return {value, ""}
end
local holder = redis.call("GET", KEYS[2])
if holder and holder ~= ARGV[2] then
	return {"", holder}
end
redis.call("SET", KEYS[2], ARGV[2], "PX", ARGV[3])
return {"", ARGV[2]}`

// releaseScript takes the key of a lease, and its holder.
const releaseScript = `
if redis.call("GET", KEYS[1]) == ARGV[1] then
	redis.call("DEL", KEYS[1])
end
return 0`

// bookScript takes the keys of a value and its bookings, then the size, span and
// limit, and a name for the booking. It returns the wait and the value's life.
// A booking comes a span after the one that is size before it.
const bookScript = `
local size, span, limit = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local held = math.max(redis.call("PTTL", KEYS[1]), 0)
if held > 0 or size == 0 then
	return {0, held}
end
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call("ZREMRANGEBYSCORE", KEYS[2], "-inf", now - span)
local before = redis.call("ZREVRANGE", KEYS[2], size - 1, size - 1, "WITHSCORES")[2]
local wait = before and before + span - now or 0
if wait <= limit then
	redis.call("ZADD", KEYS[2], now + wait, ARGV[4])
	redis.call("PEXPIRE", KEYS[2], limit + span)
end
return {wait, 0}`
