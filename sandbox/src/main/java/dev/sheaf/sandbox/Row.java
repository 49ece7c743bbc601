package dev.sheaf.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** An object and the key that it is stored under. */
public record Row(String key, ObjectNode value) {}
