package dev.sheaf.sandbox;

import java.util.function.Supplier;

/**
 * Stands between the network and the service. It runs outside the store's lock, so it may block,
 * answer without calling the service, or call it and lose the reply.
 */
@FunctionalInterface
public interface Interceptor {
  Interceptor NONE = (request, service) -> service.get();

  Reply handle(Request request, Supplier<Reply> service);
}
