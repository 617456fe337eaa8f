/** What the tests of several modules share. It uses none of pqlab's code, so it can judge that code. */
package dev.pqlab.testkit;
