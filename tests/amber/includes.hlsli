// Included by includes.amber.
static const uint ON_DISK = 100;
