/* A library whose exported functions call each other often.  */
extern int bias;

int leaf(int x);
int across(int x);
int weak(int x);
int chosen(int x);
int versioned(int x);

/* The same sum, from a function that gets a private version, from one that keeps its guards, and
   through a pointer.  */
long by_version(int n);
long by_guards(int n);
long by_pointer(int (*function)(int), int n);

int is_leaf(int (*function)(int));
void print_sums(int n);
