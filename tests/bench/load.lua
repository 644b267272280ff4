-- For wrk: asks in turn for the paths in the file that its first argument names, from the one that the second gives,
-- and ends with a line of JSON. "ANY-CLIENT" in a header becomes another address in each request. A path may have
-- a tab and a cookie after it.
local heads, tails, turn = {}, {}, 0

function init(args)
    for line in io.lines(args[1]) do
        local path, cookie = line:match("^([^\t]*)\t?(.*)$")
        if cookie ~= "" then wrk.headers["Cookie"] = cookie end
        local whole = wrk.format(nil, path)
        local head, tail = whole:match("^(.*)ANY%-CLIENT(.*)$")
        heads[#heads + 1] = head or whole
        tails[#heads] = tail
    end
    turn = tonumber(args[2])
    math.randomseed(turn)
end

function request()
    turn = turn % #heads + 1
    if not tails[turn] then
        return heads[turn]
    end
    local client = string.format("10.%d.%d.%d", math.random(255), math.random(255), math.random(255))
    return heads[turn] .. client .. tails[turn]
end

function done(summary, latency)
    local errors = summary.errors
    print(string.format('{"replies":%d,"seconds":%f,"bad_statuses":%d,"socket_errors":%d,"p99_ms":%f}',
        summary.requests, summary.duration / 1e6, errors.status,
        errors.connect + errors.read + errors.write + errors.timeout, latency:percentile(99) / 1e3))
end
