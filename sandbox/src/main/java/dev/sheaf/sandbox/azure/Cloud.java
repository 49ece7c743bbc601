package dev.sheaf.sandbox.azure;

import dev.sheaf.sandbox.Routes;
import dev.sheaf.sandbox.Store;
import java.net.URI;

/** What the parts of one imitation share. */
record Cloud(Store store, Routes routes, URI url, Access access, Conditions conditions) {}
