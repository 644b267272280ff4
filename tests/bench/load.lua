-- For wrk: asks in turn for the paths in the file that its first argument names, from the one that the second gives,
-- and ends with a line of JSON. "ANY-CLIENT" in a header becomes another address in each request. After a path,
-- parted by tabs, may come a header's name and value, and a body to post.
local heads, tails, turn = {}, {}, 0

function init(args)
    for line in io.lines(args[1]) do
        local path, name, value, body = line:match("^([^\t]*)\t?([^\t]*)\t?([^\t]*)\t?(.*)$")
        if name ~= "" then wrk.headers[name] = value end
        local whole = body == "" and wrk.format(nil, path) or wrk.format("POST", path, nil, body)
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
