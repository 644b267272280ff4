-- For wrk: posts GraphQL. Its arguments are a file of bodies, a seed, a file of tokens and a limit. Each request has a
-- body and a token at random, and "ANY-NUMBER" in a body becomes a number below the limit.
dofile((debug.getinfo(1, "S").source:sub(2):gsub("likes.lua$", "load.lua"))) -- for its done()

local tokens, bodies, numbers = {}, {}, 0

function init(args)
    for token in io.lines(args[3]) do
        tokens[#tokens + 1] = token == "" and "" or "Authorization: Bearer " .. token .. "\r\n"
    end
    for body in io.lines(args[1]) do
        local head, tail = body:match("^(.*)ANY%-NUMBER(.*)$")
        bodies[#bodies + 1] = { head or body, tail }
    end
    math.randomseed(tonumber(args[2]))
    numbers = tonumber(args[4])
end

function request()
    local parts = bodies[math.random(#bodies)]
    local body = parts[2] and parts[1] .. (math.random(numbers) - 1) .. parts[2] or parts[1]
    return "POST /likes/graphql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n" ..
        tokens[math.random(#tokens)] .. "Content-Length: " .. #body .. "\r\n\r\n" .. body
end
