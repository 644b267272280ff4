-- Run on each new connection. Every query here has one good plan, and planning or compiling it anew would cost more
-- than running it.
SET plan_cache_mode = force_generic_plan;
SET jit = off;
SET timezone = 'UTC';
