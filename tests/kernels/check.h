// Each work-item leaves the line of its first wrong check, or -1. `zero` hides values from the optimisers.
#define TEST kernel void test(global int *verdicts, int zero, local int *shared, global int *data)
#define CHECK(holds) if (!(holds) && wrong < 0) wrong = __LINE__
#define BEGIN int wrong = -1, id = get_global_id(0), lid = get_local_id(0)
#define END verdicts[id] = wrong
