/** What every imitated platform shares: a loopback server, routes, a store and interception. */
@NullMarked
package dev.sheaf.sandbox;

import org.jspecify.annotations.NullMarked;
